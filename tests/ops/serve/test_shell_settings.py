"""Variables that are meant for one server reach no other."""

import pytest

from duelhall_cli.commands import app
from duelhall_cli.common import database_url
from duelhall_ops.audit.server import audit_server
from duelhall_ops.serve.house import run_house
from duelhall_protocol import DuelhallError
from duelhall_server.core.settings import Settings, read_settings
from duelhall_server.db.opening import open_to_serve
from tests.support.server import Server

FOR_ANOTHER_SERVER = {
    "DUELHALL_NATS": "no URL at all",
    "DUELHALL_TLS_CERT": "missing.pem",
    "DUELHALL_HELLO_MS": "1",
}


@pytest.fixture
def other_server_s_variables(monkeypatch):
    for name, value in FOR_ANOTHER_SERVER.items():
        monkeypatch.setenv(name, value)


def test_only_a_real_server_reads_the_variables(monkeypatch):
    monkeypatch.setenv("DUELHALL_HELLO_MS", "1")
    monkeypatch.setenv("DUELHALL_PORT", "1")
    assert (read_settings(port=2).hello_ms, read_settings(port=2).port) == (1, 2)
    assert Settings().hello_ms == 30_000


def test_a_command_on_the_database_minds_no_other_variable(other_server_s_variables, monkeypatch):
    assert database_url(None) == "sqlite:///duelhall.db"
    monkeypatch.setenv("DUELHALL_DB", "sqlite:///term.db")
    assert database_url(None) == "sqlite:///term.db"


async def test_the_audit_s_server_ignores_them(other_server_s_variables):
    async with audit_server() as private:
        assert private.url.startswith("http://") and private.application.settings.hello_ms == 30_000


@pytest.mark.slow
def test_the_arena_ignores_them(commands, tmp_path):
    (tmp_path / "bots").mkdir()
    bot = "from duelhall import Bot\nclass Mine(Bot):\n  def choose(s, turn): return turn.legal[0]"
    for name in ("one", "two"):
        (tmp_path / "bots" / f"{name}.py").write_text(bot)
    done = commands.run(
        "arena", "bots", "--game", "tic-tac-toe", "--trusted", env=FOR_ANOTHER_SERVER
    )
    assert done.returncode == 0 and "two.py" in done.stdout, done


def test_the_house_does_not_go_to_the_shell_s_server(monkeypatch):
    async def record(_, url, running):
        visited.append(url)

    visited = []
    monkeypatch.setattr("duelhall_ops.serve.house.run_house", record)
    monkeypatch.setattr("duelhall_server.core.logging_setup.start_logging", lambda _: None)
    monkeypatch.setenv("DUELHALL_URL", "https://elsewhere.example")
    app(["house"], standalone_mode=False)
    assert visited == ["http://127.0.0.1:8765"]


async def test_a_token_that_the_house_showed_to_the_wrong_server_is_worthless(
    server, tmp_path, monkeypatch
):
    shown, authenticate = [], server.application.accounts.authenticate

    async def record(token):
        shown.append(token)
        return await authenticate(token)

    monkeypatch.setattr(server.application.accounts, "authenticate", record)
    with open_to_serve(own_db := f"sqlite:///{tmp_path}/own.db"):
        pass
    with pytest.raises(DuelhallError, match="does not know the house's tokens"):
        await run_house(own_db, server.url)
    async with Server(own_db) as own:
        (own.tokens["house"],) = shown
        assert (await own.http("GET", "/me", by="house")).status_code == 401
