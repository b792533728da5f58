"""A command that fails prints one clear line, and damages no file."""

import ctypes
import os
import socket
import sqlite3
from contextlib import closing

from tests.support.wire import start_match


def obey_file_modes():
    """Root writes to any file, unless its process gives that up."""
    if os.geteuid() == 0:
        drop_capability, override_file_modes = 24, 1
        ctypes.CDLL(None).prctl(drop_capability, override_file_modes, 0, 0, 0)


async def test_a_busy_port(commands, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        assert f"port {port} is in use" in await commands.fails("up", "--port", port)
    assert list(tmp_path.iterdir()) == []


async def test_a_second_server_on_the_same_file_under_any_name(server, commands, tmp_path):
    (mover, _), (state, _) = await start_match(*await server.pair())
    (tmp_path / "link.db").symlink_to(tmp_path / "test.db")
    line = await commands.fails("serve", "--port", 0, "--db", "sqlite:///link.db")
    assert "another server is using" in line
    await mover.move(state)


async def test_a_newer_database(server, commands, tmp_path):
    server.sql("UPDATE alembic_version SET version_num = '9999'")
    await server.stop()
    before = (tmp_path / "test.db").read_bytes()
    assert "newer Duelhall" in await commands.fails("up", "--port", 0, "--db", server.db)
    assert (tmp_path / "test.db").read_bytes() == before


async def test_a_database_that_cannot_be_written(server, commands, tmp_path):
    await server.stop()
    (file := tmp_path / "test.db").chmod(0o400)
    before = file.read_bytes()
    line = await commands.fails("serve", "--port", 0, "--db", server.db, preexec_fn=obey_file_modes)
    assert f"no permission to write to {file}" in line and file.read_bytes() == before
    assert "no folder" in await commands.fails("serve", "--port", 0, "--db", "sqlite:///no/such.db")


async def test_a_file_that_is_not_our_database(commands, tmp_path):
    (tmp_path / "notes.db").write_text("my notes, " * 100)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        shop.execute("CREATE TABLE orders (id)")
    for name, cause in [("notes.db", "not a database"), ("shop.db", "another program's")]:
        before = (tmp_path / name).read_bytes()
        assert cause in await commands.fails("serve", "--port", 0, "--db", f"sqlite:///{name}")
        assert (tmp_path / name).read_bytes() == before


async def test_a_wrong_token(server, commands):
    line = await commands.fails("bot", "run", "random", "--url", server.url, "--token", "dh_wrong")
    assert "token is unknown or revoked" in line


async def test_a_bot_file_with_a_mistake(server, commands, tmp_path):
    (tmp_path / "mine.py").write_text("from duelhall import Bot\nclass Mine(Bot)\n")
    line = await commands.fails("bot", "run", "mine.py", "--url", server.url, "--token", "dh_x")
    assert "SyntaxError" in line and "line 2" in line


def test_a_failed_build_keeps_the_lines_of_its_output(commands, tmp_path):
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad/bot.toml").write_text("build = \"echo x; echo '  ^'; false\"\nrun = 'true'\n")
    done = commands.run("duel", "tic-tac-toe", "bad", "random")
    assert done.returncode == 1 and "\nx\n  ^\n" in done.stderr


async def test_wrong_flags_and_variables(commands):
    assert "--port" in await commands.fails("serve", "--port", "many")
    assert "DUELHALL_PORT" in await commands.fails("serve", env={"DUELHALL_PORT": "70000"})
    assert "sqlite:///duelhall.db" in await commands.fails("serve", "--port", 0, "--db", "my.db")
    games = "arcomage, checkers, goofspiel, rock-paper-scissors, tic-tac-toe, token-battle"
    assert games in await commands.fails("rules", "chess")
    assert "no database at" in await commands.fails("audit", "--db", "sqlite:///missing.db")
