"""A review is made once, under limits, and shows each reader only what the match's page does."""

import asyncio
import json
from datetime import UTC, datetime

import pytest

from duelhall_games import load_game
from duelhall_server.history import pruning
from duelhall_server.matches.log import MatchLog, Move, Player, Setup
from duelhall_server.reviews.judge import Estimate, Estimates
from duelhall_server.reviews.secrecy import with_public_moves
from tests.support.engines import engine_raiser
from tests.support.leaky_games import Turns
from tests.support.reviews import HeldJudge, review_answer, reviewed_turns, short_match
from tests.support.scenarios import new_guest
from tests.support.wire import concede, start_match, until


async def refusal(server, match, by=None):
    answer = await review_answer(server, match, by)
    return answer.status_code, answer.json()["message"]


@pytest.mark.on_nodes
async def test_reviews_wait_in_line_under_limits_and_each_is_made_once(start_server):
    judge = HeldJudge()
    server = await start_server(judge=judge, waiting_reviews=2, review_rate="2 per hour")
    players = await server.pair()
    first, second, third = [(await short_match(*players, moves=[None]))[0] for _ in range(3)]
    judge.is_free.clear()
    urls = [node.url for node in getattr(server, "nodes", [server])] * 2
    asks = [server.http("GET", f"/matches/{first}/review", url=url) for url in urls]
    assert {answer.status_code for answer in await asyncio.gather(*asks)} == {202}
    await until(lambda: judge.asked)
    assert await server.get(f"/matches/{first}/review") == {"ahead": 0, "done": 0.25}
    assert await server.get(f"/matches/{second}/review") == {"ahead": 1, "done": 0}
    assert await refusal(server, third, "one") == (
        429,
        "the limit on reviews that wait is 2; try later",
    )

    judge.is_free.set()
    turns = await reviewed_turns(server, first)
    await reviewed_turns(server, second)
    assert "new reviews is 2 per hour" in (await refusal(server, third))[1]
    await reviewed_turns(server, third, "one")
    await server.restart()
    assert (await server.get(f"/matches/{first}/review"))["turns"] == turns
    assert len(judge.asked) == 3
    assert [(turn["turn"], turn["seat"], turn["move"]) for turn in turns] == [(0, 0, "a1")]


async def test_a_reader_learns_no_card_or_note_that_the_page_hides(start_server):
    server = await start_server(judge=HeldJudge())
    person, bot = await server.connect("one"), await server.bot("bot", owner="owner")
    match, sockets = await short_match(person, bot, "arcomage")
    for reader in ("one", "bot", "owner", await server.operator(), None):
        states = (await server.get(f"/matches/{match}/states", by=reader))["states"]
        notes = (await server.get(f"/matches/{match}", by=reader))["notes"]
        turns = await reviewed_turns(server, match, reader)
        assert [turn["move"] for turn in turns] == [state["last"]["move"] for state in states[1:]]
        assert [turn["turn"] for turn in turns if "note" in turn] == [n["turn"] for n in notes]
        for turn in turns:
            is_own = sockets[turn["seat"]].name == reader
            assert turn["best"] == (max(states[turn["turn"]]["legal"]) if is_own else None)

    # A stack and a cell name no card.
    battle, _ = await short_match(person, bot, "token-battle", [None] * 2)
    assert all(turn["best"] for turn in await reviewed_turns(server, battle))

    exported = (await server.http("GET", "/me/export", by="one")).text.splitlines()
    review = next(line["review"] for line in map(json.loads, exported) if "review" in line)
    own = [t for t in await reviewed_turns(server, match, "one") if t.pop("note", None)]
    assert review == {"match": match, "turns": own}
    await server.http("PATCH", "/settings", {"publish_notes": True}, by="one")
    assert sum("note" in turn for turn in await reviewed_turns(server, match)) == len(own)
    await server.http("POST", "/me/deletion", {"password": "long enough"}, by="one")
    assert not any("note" in turn for turn in await reviewed_turns(server, match))


def test_a_secret_move_stays_secret_and_so_does_its_alternative():
    game, players = Turns(), (Player(1, "a", "", None), Player(2, "b", "", None))
    moves = (Move(0, 0, "rock", None), Move(1, 1, "paper", None))
    log = MatchLog(Setup("id", game.id, "", {}, players, "00", "", None), moves)
    figures = {"chance": 0.5, "chances": [], "loss": 0, "luck": 0, "verdict": None}
    turns = [
        Estimate(turn=move.turn, seat=move.seat, move=move.move, best="rock", **figures)
        for move in moves
    ]
    stored = with_public_moves(game, log, Estimates(turns=turns, calibrated=False)).turns
    assert [(t.public_move, t.public_best) for t in stored] == [(None, None), ("paper", None)]


async def test_each_match_that_has_no_review_is_refused_by_its_cause(start_server, monkeypatch):
    judge = HeldJudge()
    server = await start_server(judge=judge, review_ms=1)
    one, two = await server.pair()
    assert await refusal(server, "nothing") == (404, "there is no match 'nothing'")
    _, (running, _) = await start_match(one, two, "checkers")
    assert "still running" in (await refusal(server, running["match"], "one"))[1]
    sandbox = (await one.must("sandbox", game="token-battle"))["match"]
    await one.must("resign", match=sandbox)
    assert "no opponent" in (await refusal(server, sandbox))[1]
    unplayed = await concede(one, two)
    assert await reviewed_turns(server, unplayed) == []
    match, _ = await short_match(one, two)
    with monkeypatch.context() as patch:
        patch.setattr(type(load_game("tic-tac-toe")), "can_sample", False)
        assert "cannot be searched" in (await refusal(server, match))[1]
    assert not judge.asked

    judge.is_free.clear()
    for _ in range(2):
        status, message = await refusal(server, match)
        assert status == 503 and "longer than the limit of 0.001 s" in message
    assert len(judge.asked) == 1

    with engine_raiser(server) as restart:
        await restart("tic-tac-toe", new_state=lambda *_: 1 / 0)
        assert "the rules have changed" in (await refusal(server, match))[1]
    assert pruning.prune(server.engine, datetime.now(UTC)) == 3
    assert server.sql("SELECT * FROM reviews") == []
    assert "pruned" in (await refusal(server, unplayed))[1]


async def test_a_possible_copy_of_a_running_rated_match_has_no_review_yet(start_server):
    server = await start_server(judge=HeldJudge())
    person, rival = await server.pair()
    bot = await server.bot("robot")
    earlier, _ = await short_match(person, rival, moves=[None])
    _, (running, _) = await start_match(person, bot, "tic-tac-toe", rated=True)
    await person.rest(), await bot.rest()
    copy, _ = await short_match(person, rival, moves=[None])
    rated, _ = await short_match(person, rival, moves=[None], rated=True)
    other_game, _ = await short_match(person, rival, "checkers", moves=[None])
    for match in (earlier, rated, other_game):
        assert await reviewed_turns(server, match, person.name)
    assert await reviewed_turns(server, copy, "robot")
    assert "could help in your rated" in (await refusal(server, copy, person.name))[1]
    await person.must("resign", match=running["match"])
    assert await reviewed_turns(server, copy, person.name)


async def test_the_guests_of_one_address_leave_room_for_others_reviews(start_server):
    judge = HeldJudge()
    server = await start_server(judge=judge, waiting_reviews=5)
    players = await server.pair()
    first, second = [(await short_match(*players, moves=[None]))[0] for _ in range(2)]
    judge.is_free.clear()
    assert (await server.get(f"/matches/{first}/review", by=await new_guest(server)))["ahead"] == 0
    assert "one address's guests" in (await refusal(server, second, await new_guest(server)))[1]
    assert (await server.get(f"/matches/{second}/review", by="one"))["ahead"] == 1
    judge.is_free.set()
