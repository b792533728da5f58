"""Programs and Python packages that their author runs against a real server."""

import asyncio
from pathlib import Path

import pytest

from duelhall.packages import read_package
from duelhall.retry import retry_move
from tests.sdk.online.test_runner import OTHER_DECK, bot_notes, challenge
from tests.support.bot_folders import FIRST_MOVE, python_bot, write_files, write_program, zip_of
from tests.support.wire import eventually


async def test_a_program_plays_with_its_deck_and_its_log_reaches_the_terminal(
    server, go_online, tmp_path, capfd
):
    answer = "print(json.dumps({'move': legal[0], 'note': moves}), flush=True)"
    ending = "state['result'] and open(%r, 'w').close()" % str(tmp_path / "over")  # noqa: UP031
    log = "print('hello', file=sys.stderr)"
    await go_online(
        server, write_program(tmp_path / "mine", f"{log}; {answer}", ending, deck=OTHER_DECK)
    )
    person = await server.connect("person")
    last = (await person.play_out(await challenge(person)))[-1]
    notes = await bot_notes(server, last)
    assert notes == [str(count + 1) for count in range(len(notes))] and len(notes) > 3
    assert OTHER_DECK in (await server.get(f"/matches/{last['match']}", by="robot"))["decks"]
    await eventually(lambda: asyncio.to_thread((tmp_path / "over").exists))
    assert "hello" in capfd.readouterr().err


async def test_a_programs_fault_is_saved_and_can_be_retried(server, go_online, tmp_path, caplog):
    bot = write_program(tmp_path / "mine", f"moves == 2 and print('hm')\n{FIRST_MOVE}")
    await go_online(server, bot)
    person = await server.connect("person")
    last = (await person.play_out(await challenge(person)))[-1]
    assert last["result"]["reason"] == "resignation" and "it printed 'hm'" in caplog.text
    (file,) = (tmp_path / "faults").iterdir()
    assert not await asyncio.to_thread(retry_move, bot, file)


@pytest.mark.parametrize("given", ["mine", "mine/bot.py"])
async def test_a_python_bot_reads_and_learns_in_its_own_folder(server, go_online, tmp_path, given):
    source = python_bot(
        "return Choice(turn.legal[0], open(words.FILE).read())", "from a import words"
    )
    source += " def after_match(self, ending): open('learnt', 'w').close()\n"
    files = {"bot.py": source, "a/words.py": "FILE = 'word.txt'", "word.txt": "hello"}
    write_files(tmp_path / "mine", files)
    await go_online(server, str(tmp_path / given))
    person = await server.connect("person")
    last = (await person.play_out(await challenge(person, "tic-tac-toe")))[-1]
    assert set(await bot_notes(server, last)) == {"hello"}
    await eventually(lambda: asyncio.to_thread((tmp_path / "mine" / "learnt").exists))


@pytest.mark.slow
@pytest.mark.parametrize("form", ["my-bot.zip", "."])
async def test_bot_run_finds_the_token_of_a_bot_named_like_its_package(
    server, commands, tmp_path, form
):
    env = {"DUELHALL_URL": server.url, "XDG_CONFIG_HOME": str(tmp_path / "config")}
    steps = [["login", "ada", "--register"], *(["bot", "create", n] for n in ("other", "my-bot"))]
    for step in steps:
        done = await asyncio.to_thread(commands.run, *step, stdin="a long password\n", env=env)
        assert done.returncode == 0, done.stderr
    folder = write_program(tmp_path / "my-bot")
    digest = read_package(Path(folder)).digest
    with type(commands)(Path(folder) if form == "." else Path(zip_of(folder)).parent) as there:
        await there.start("bot", "run", form, env=env).wait_for_output("my-bot is online")
        person = await server.connect("person")
        offer = await person.must("challenge", opponent="my-bot", game="tic-tac-toe")
        last = (await person.play_out(await person.expect("state", challenge=offer["challenge"])))[
            -1
        ]
    assert digest[:8] in str(await server.get(f"/matches/{last['match']}"))
