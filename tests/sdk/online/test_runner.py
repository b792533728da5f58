"""Bots in files, in real worker processes, against a real server."""

import asyncio
from pathlib import Path

import pytest

from duelhall import BotError, Disconnected, Refusal
from duelhall.online.matches import budget_s
from tests.support.wire import TIMEOUT_S, eventually, won_by

EXAMPLE = Path(__file__).parents[3] / "bots" / "examples" / "cautious.py"
OTHER_DECK = [["turret", "shell"], ["beacon", "boulder"], ["bonfire", "colossus"]]
OTHER_DECK += [["push-row", "push-ring"]]


async def challenge(person, game="token-battle", **terms):
    offer = await person.must("challenge", opponent="robot", game=game, **terms)
    return await person.expect("state", challenge=offer["challenge"])


async def bot_notes(server, state):
    notes = (await server.get(f"/matches/{state['match']}", by="robot"))["notes"]
    return [note["text"] for note in notes]


COUNTING = """
    def choose(self, turn):
        turn.memory["moves"] = turn.memory.get("moves", 0) + 1
        return Choice(turn.legal[0], str(turn.memory["moves"]))
"""


async def test_the_example_plays_its_game_and_declines_others(server, go_online):
    await go_online(server, str(EXAMPLE))
    person = await server.connect("person")
    last = (await person.play_out(await challenge(person, "arcomage")))[-1]
    assert last["result"]["reason"] not in ("resignation", "timeout")
    await person.must("challenge", opponent="robot", game="token-battle")
    await person.expect("challenge_closed", reason="declined")


async def test_memory_lasts_for_a_match_and_a_repeated_or_unknown_message_decides_nothing(
    server, go_online, write_bot
):
    await go_online(server, write_bot(COUNTING))
    connections, deliver = server.application.connections, server.application.connections.deliver
    robot = connections.find_online("robot").id

    def deliver_with_repeats(account, message):
        repeat = account == robot and getattr(message, "message", message)["type"] == "state"
        for each in [message, {"type": "from the future"}, message] if repeat else [message]:
            deliver(account, each)

    connections.deliver = deliver_with_repeats
    person = await server.connect("person")
    for _ in range(2):
        notes = await bot_notes(server, (await person.play_out(await challenge(person)))[-1])
        assert notes == [str(count + 1) for count in range(len(notes))] and len(notes) > 10


async def test_a_bot_comes_back_after_a_restart_and_rejoins_its_ladder(
    server, go_online, write_bot
):
    await go_online(server, write_bot(COUNTING), ladders=["arcomage"])
    await challenge(await server.connect("person"))
    await server.restart()
    person = await server.connect("person")
    last = (await person.play_out(await person.expect("state")))[-1]
    assert last["turn"] > 20 and (await bot_notes(server, last))[:3] == ["1", "2", "3"]
    await (rival := await server.bot("rival")).must("join_ladder", ladder="arcomage")
    assert "robot" in (await rival.expect("state"))["players"]


async def test_a_bot_that_holds_the_gil_stays_connected_and_its_other_matches_go_on(
    start_server, go_online, write_bot, tmp_path, caplog, capfd
):
    server = await start_server(keepalive_ms=500)
    flag = tmp_path / "thinking"
    body = f"""
        def choose(self, turn):
            if turn.game == "arcomage":
                pathlib.Path({str(flag)!r}).touch()
                sum(range(10**14))
            return turn.legal[0]
    """
    await go_online(server, write_bot(body), move_ms=100)
    caplog.set_level("INFO", "duelhall")
    person = await server.connect("person")
    stuck = await challenge(person, "arcomage")
    if stuck["legal"]:
        await person.move(stuck, stuck["legal"][-1])
    await eventually(lambda: asyncio.to_thread(flag.exists))
    # That takes more than three keep-alives.
    await eventually(lambda: asyncio.to_thread(lambda: "in one long call" in caplog.text))
    printed = []

    async def stack_is_printed():
        printed.append(capfd.readouterr().err)
        return 'mine.py", line 7 in choose' in "".join(printed)

    await eventually(stack_is_printed)
    assert list(tmp_path.glob("faults/slow-*.json"))
    assert (await person.play_out(await challenge(person)))[-1]["turn"] > 20
    assert "reconnecting" not in caplog.text


@pytest.mark.parametrize(
    ("line", "report"),
    [
        ("return 1 / 0", "mine.py, line 6: ZeroDivisionError"),
        ("return 'play:ace'", "line 6: `choose` returned 'play:ace', which is not in turn.legal"),
        ("os._exit(7)", "process died (exit code 7)"),
        ("turn.memory['f'] = lambda: 0", "does not pickle"),
        ("return Resign()", ""),
    ],
)
async def test_a_failure_is_reported_and_costs_that_match_alone(
    server, go_online, write_bot, caplog, tmp_path, line, report
):
    body = f"""
        def choose(self, turn):
            if turn.game == "arcomage":
                {line}
            return turn.legal[0]
    """
    await go_online(server, write_bot(body))
    person = await server.connect("person")
    last = (await person.play_out(await challenge(person, "arcomage")))[-1]
    assert last["result"] == won_by(last["seat"], "resignation")
    assert report in caplog.text
    assert len(list(tmp_path.glob("faults/[!s]*.json"))) == bool(report)  # Not counting slow ones.
    assert (await person.play_out(await challenge(person)))[-1]["turn"] > 20


async def test_a_hung_bot_is_reported_while_it_hangs(server, go_online, write_bot, caplog):
    body = "def choose(self, turn):\n    while True: time.sleep(1)"
    await go_online(server, write_bot(body), move_ms=200)
    person = await server.connect("person")
    if (state := await challenge(person))["legal"]:
        await person.move(state)
    await eventually(lambda: asyncio.to_thread(lambda: "bot retry" in caplog.text))
    assert "mine.py, line 5: a slow move" in caplog.text


async def test_a_bot_chooses_its_deck_and_names_its_version(server, go_online, write_bot):
    body = f"""
        version = "2.0"
        def choose_deck(self, game):
            return {OTHER_DECK}
        def choose(self, turn):
            return Resign()
    """
    await go_online(server, write_bot(body))
    state = await challenge(await server.connect("person"), options={"stacks": "open"})
    assert state["view"]["stacks"][1 - state["seat"]] == OTHER_DECK
    sides = (await server.get(f"/matches/{state['match']}"))["seats"]
    assert sides[1 - state["seat"]]["version"] == "2.0"


async def test_a_replaced_bot_does_not_reconnect(server, go_online):
    running = await go_online(server, "random")
    await server.bot("robot")
    with pytest.raises(Disconnected, match="connected again"):
        await asyncio.wait_for(running, TIMEOUT_S)


@pytest.mark.parametrize(
    ("bot", "options", "cause"),
    [
        ("axes", {"ladders": ["token-battle"]}, "does not play token-battle"),
        ("random", {"ladders": ["chess"]}, "no ladder 'chess'"),
        ("random", {"deck": OTHER_DECK[:3]}, "4 stacks, not 3"),
        ("random", {"deck": "Missing"}, "no saved deck 'Missing'"),
        ("clever", {}, "one of: axes, .*greedy"),
    ],
)
async def test_a_bot_that_cannot_play_as_asked_stops_at_once(
    server, go_online, bot, options, cause
):
    with pytest.raises((BotError, Refusal), match=cause):
        await asyncio.wait_for(await go_online(server, bot, **options), TIMEOUT_S)


def test_the_budget_respects_the_cap_and_the_clock():
    def budget(left, increment=0):
        clock = {"initial_ms": 60_000, "increment_ms": increment}
        return budget_s({"clock": clock, "clocks": [0, left], "to_move": 1}, move_ms=500)

    assert budget(60_000) == budget_s({"clock": None, "clocks": None}, 500) == 0.5
    assert (budget(3000), budget(300, increment=1000)) == (0.1, 0.1)


async def test_a_proxy_is_not_used_for_loopback(server, go_online, monkeypatch):
    for variable in ("http_proxy", "ws_proxy", "all_proxy"):
        monkeypatch.setenv(variable, f"socks5://{server.url.removeprefix('http://')}")
    monkeypatch.delenv("no_proxy", raising=False)
    await go_online(server, "random")
    person = await server.connect("person")
    assert (await person.play_out(await challenge(person)))[-1]["turn"] > 20


async def test_editing_a_running_bot_s_file_changes_nothing(server, go_online, write_bot):
    path = write_bot(
        "def choose(self, turn):\n    return turn.legal[0] if turn.clock else os._exit(1)"
    )
    await go_online(server, path)
    await asyncio.to_thread(Path(path).write_text, "def half_written(")
    person = await server.connect("person")
    await person.play_out(await challenge(person, clock=None))  # Its one worker dies of this.
    assert (await person.play_out(await challenge(person)))[-1]["turn"] > 20


async def test_a_deck_that_has_gone_does_not_stop_a_bot_that_reconnects(server, go_online, caplog):
    caplog.set_level("INFO", "duelhall")
    await go_online(server, "random", deck="Starter", ladders=["token-battle"])
    await challenge(await server.connect("person"))
    server.sql("DELETE FROM decks")
    await server.restart()
    person = await server.connect("person")
    assert (await person.play_out(await person.expect("state")))[-1]["turn"] > 20
    assert "no saved deck 'Starter'" in caplog.text


async def test_an_aborted_match_is_no_draw_in_the_log_or_to_a_learner(
    server, go_online, write_bot, tmp_path, caplog
):
    caplog.set_level("INFO", "duelhall")
    learnt = tmp_path / "learnt"
    body = f"""
        def choose(self, turn):
            return turn.legal[0]
        def after_match(self, ending):
            with open({str(learnt)!r}, "a") as file:
                print(ending.points, file=file)
    """
    await go_online(server, write_bot(body))
    person = await server.connect("person")
    for is_aborted in (True, False):
        offer = await person.must("challenge", opponent="robot", game="tic-tac-toe")
        match = (await person.expect("state", challenge=offer["challenge"]))["match"]
        if is_aborted:
            await server.admin("POST", f"/matches/{match}/abort", {"reason": "a test"})
        else:
            await person.must("resign", match=match)
    await eventually(lambda: asyncio.to_thread(lambda: learnt.exists() and learnt.read_text()))
    assert learnt.read_text() == "1.0\n"
    assert "no result against person at tic-tac-toe (aborted)" in caplog.text
