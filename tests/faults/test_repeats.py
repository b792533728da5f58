"""Things that come twice or at once: moves, states, connections and joins."""

import asyncio

import pytest

from duelhall.online.runner import Runner
from tests.support.house import edited_games
from tests.support.wire import play_match, start_match, until

INCREMENT = 600_000


async def test_retries_of_an_again_card_play_it_once_and_earn_one_increment(start_server):
    """The same seat is to move and holds the same card, so only the turn tells a retry."""
    again = {"cost": 0, "effect": "self.wall +1; again"}
    server = await start_server(games=edited_games(lambda card: again))
    clock = {"initial_ms": INCREMENT, "increment_ms": INCREMENT}
    (mover, other), (state, _) = await start_match(*await server.pair(), "arcomage", clock=clock)
    hand = state["view"]["players"][0]["hand"]
    move = f"play:{max(hand, key=hand.count)}"
    await asyncio.gather(*[mover.send(type="move", **move_fields(state, move)) for _ in range(3)])
    await mover.move(state, move)
    await server.restart()
    await (mover := await server.connect(mover.name)).move(state, move)
    now = (await (await server.connect(other.name)).rest())[-1]
    assert (now["turn"], now["to_move"]) == (1, 0)
    assert INCREMENT < now["clocks"][0] <= 2 * INCREMENT and now["clocks"][1] == INCREMENT


def move_fields(state, move):
    return {"match": state["match"], "turn": state["turn"], "move": move}


async def test_a_retry_of_the_move_that_ended_a_match_rates_it_once(server):
    players = {socket.name: socket for socket in await server.pair()}
    (*_, last), _ = await play_match(*players.values(), "tic-tac-toe", rated=True)
    before = await server.get("/ladders/tic-tac-toe-open")
    await server.restart()
    mover = await server.connect(last["players"][last["last"]["seat"]])
    await mover.move({**last, "turn": last["turn"] - 1}, last["last"]["move"])
    assert await mover.rest() == []
    assert await server.get("/ladders/tic-tac-toe-open") == before
    assert [row["games"] for row in before["standings"]] == [1, 1]


async def test_a_forced_discard_runs_down_the_clock_of_whoever_must_make_it(start_server):
    free = {"cost": 0, "effect": "discard-again"}
    server = await start_server(games=edited_games(lambda card: free))
    clock = {"initial_ms": 1000, "increment_ms": 0}
    while True:
        (mover, other), (state, _) = await start_match(
            *await server.pair(), "arcomage", clock=clock
        )
        if (await mover.ask("move", **move_fields(state, state["legal"][0])))["type"] == "ok":
            break  # Or else the machine was too busy for a move within a second.
    last = await other.ending(state["match"])
    assert (last["view"]["phase"], last["clocks"]) == ("discard", [0, 1000])
    assert last["result"] == {"winner": 1, "reason": "timeout", "ranks": [2, 1]}


WAITING_BOT = """
import pathlib, time
from duelhall import Bot

def record(event):
    with pathlib.Path(__file__).with_name("journal").open("a") as journal:
        journal.write(event + " ")

class Mine(Bot):
    def choose(self, turn):
        record(f"turn-{turn.turn}")
        while not pathlib.Path(__file__).with_name("go").exists():
            time.sleep(0.01)
        return turn.legal[0]

    def after_match(self, ending):
        record("ended")
        sum(range(10**14))
"""


@pytest.mark.slow
async def test_a_bot_decides_once_across_a_reconnection_and_plays_on_while_it_learns(
    server, tmp_path, exits
):
    (source := tmp_path / "mine.py").write_text(WAITING_BOT)
    (journal := tmp_path / "journal").touch()
    runner = Runner(str(source), server.url, await server.bot_account("robot"))
    running = asyncio.create_task(runner.run())
    exits.push_async_callback(asyncio.wait, [running])
    exits.callback(running.cancel)
    await runner.ready.wait()

    async def challenge():
        offer = await person.must("challenge", opponent="robot", game="tic-tac-toe")
        return await person.expect("state", challenge=offer["challenge"])

    person = await server.connect("person")
    if (state := await challenge())["legal"]:
        await person.move(state)
    await until(journal.read_text)
    await server.restart()
    person = await server.connect("person")
    state = await person.expect("state")
    if state.get("paused"):  # Until the bot is back, and has been sent its turn again.
        state = await person.expect("state", seq=state["seq"] + 1)
    (tmp_path / "go").touch()
    states = await person.play_out(state)
    await until(lambda: "ended" in journal.read_text())
    turns = range(1 - state["seat"], states[-1]["turn"], 2)
    assert journal.read_text().split() == [*(f"turn-{turn}" for turn in turns), "ended"]
    last = (await person.play_out(await challenge()))[-1]
    assert last["result"]["reason"] not in ("resignation", "timeout")


async def test_the_late_end_of_a_replaced_socket_takes_nothing_from_its_successor(start_server):
    server = await start_server(absence_ms=50)
    old, rival = await server.bot("robot"), await server.bot("rival")
    _, (state, _) = await start_match(old, rival, "tic-tac-toe", clock=None)
    places = [("join_ladder", {"ladder": "checkers"}), ("queue", {"game": "arcomage"})]
    for kind, fields in places:
        await old.must(kind, **fields)
    old.socket.transport.pause_reading()  # As behind a dead network, it answers no close.

    new = await server.bot("robot")
    for kind, fields in places:
        await new.must(kind, **fields)
    sent = await new.must("challenge", opponent="rival", game="token-battle")
    received = await rival.must("challenge", opponent="robot", game="token-battle")
    old.socket.transport.abort()
    metrics = server.application.metrics.registry
    await until(lambda: metrics.get_sample_value("duelhall_connections") == 2)
    # A forfeit by the replaced socket would come before that of a player who leaves after it.
    (leaver, other), (control, _) = await start_match(*await server.pair(), clock=None)
    await leaver.socket.close()
    await other.ending(control["match"])

    await rival.must("accept", challenge=sent["challenge"])
    await new.must("accept", challenge=received["challenge"])
    for kind, fields in places:
        await rival.must(kind, **fields)
    for ladder in ("checkers", "arcomage-open"):
        await new.expect("state", ladder=ladder)
    assert (await server.get(f"/matches/{state['match']}"))["result"] is None


async def test_a_crowd_at_one_invitation_makes_one_match(server):
    tabs = [await server.connect("host") for _ in range(3)]
    guests = [await server.connect(f"guest{number}") for number in range(4)]
    invitation = await server.http("POST", "/invitations", {"game": "arcomage"}, by="host")
    crowd = [*tabs, *guests]
    await asyncio.gather(*(one.ask("attend", invitation=invitation.json()["id"]) for one in crowd))
    (match,) = (await server.get("/lobby"))["matches"]
    (seated,) = set(match["players"]) - {"host"}
    for one in crowd:
        states = [message for message in await one.rest() if message["type"] == "state"]
        assert len(states) == (one.name in ("host", seated))
    assert len(server.sql("SELECT id FROM matches")) == 1
