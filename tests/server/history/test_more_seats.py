"""The history of matches with more than two seats, moves at once and secret moves."""

import csv
from collections import Counter
from itertools import combinations

import pytest

from duelhall_games import load_game, load_replay
from tests.support.scenarios import find_match_ids
from tests.support.seat_games import Auction, Hoard
from tests.support.wire import start_match


@pytest.fixture
async def server(start_server):
    return await start_server(games=[Auction(), Hoard()], no_rate_limits=True)


async def start(server, names, game="auction"):
    """Start a match by a challenge. Return its id, and the sockets by seat."""
    first, *others = sockets = [await server.bot(name, version=f"{name}-1") for name in names]
    challenge = (await first.must("challenge", opponents=names[1:], game=game))["challenge"]
    for socket in others:
        await socket.must("accept", challenge=challenge)
    state = await first.expect("state", challenge=challenge)
    return state["match"], sorted(sockets, key=lambda each: state["players"].index(each.name))


async def play(server, **numbers):
    """Play an auction in which each named bot always says its number, and return its id."""
    match, sockets = await start(server, list(numbers))
    for turn in range(3):
        for socket in sockets:
            await socket.must("move", match=match, turn=turn, move=f"say:{numbers[socket.name]}")
    return match


@pytest.fixture
async def history(server):
    """Six matches, newest first."""
    await play(server, ann=3, bob=2, cat=1)
    await play(server, ann=1, bob=3)
    await play(server, ann=2, bob=2, cat=2)
    await play(server, bob=3, cat=3, dan=1, ann=2)
    await play(server, cat=1, dan=2)
    void = await play(server, bob=1, cat=2, dan=3)
    await server.admin("POST", f"/matches/{void}/void", {"reason": "a test"})
    return (await server.get("/matches"))["matches"]


def fits(match, query):
    """Whether the match fits the query, by the description of the filters in the manual."""
    by_name = {seat["name"]: seat for seat in match["seats"]}
    player, opponent = query.get("player"), query.get("opponent")
    if not {player, opponent} - {None} <= by_name.keys():
        return False
    own = [s for name, s in by_name.items() if player in (None, name) and name != opponent]
    own = [seat for seat in own if query.get("version") in (None, seat["version"])]
    outcomes = [seat["outcome"] for seat in (own if player or "version" in query else own[:1])]
    if opponent and not player:
        outcome = by_name[opponent]["outcome"]
        outcomes = [{"win": "loss", "loss": "win"}.get(outcome, outcome)]
    is_size = query.get("seats") in (None, len(by_name))
    return own and is_size and query.get("result") in (None, *outcomes)


async def test_filters_summaries_and_exports_know_every_seat(server, history):
    void, _, four, tied, _, first = history
    assert {s["name"]: (s["rank"], s["outcome"]) for s in four["seats"]} == {
        "ann": (1, "win"),
        "dan": (2, "loss"),
        "bob": (3, "loss"),
        "cat": (3, "loss"),
    }
    assert four["result"]["ranks"] == [seat["rank"] for seat in four["seats"]]
    assert [seat["outcome"] for seat in tied["seats"]] == ["draw"] * 3
    assert void["result"]["ranks"] == [1, 1, 1] and void["seats"][0]["rank"] is None
    assert sorted(void["voided_result"]["ranks"]) == [1, 2, 3]
    record = (await server.get("/players/ann"))["records"][0]
    assert (record["wins"], record["draws"], record["losses"]) == (2, 1, 1)

    filters = [("player", "ann"), ("opponent", "bob"), ("opponent", "ann"), ("version", "cat-1")]
    filters += [("seats", 2), ("seats", 3), *(("result", r) for r in ("win", "draw", "loss"))]
    for query in map(dict, [(), *combinations(filters, 1), *combinations(filters, 2)]):
        expected = [match for match in history if fits(match, query)]
        assert (await server.get("/matches", params=query))["matches"] == expected, query
        counted = Counter(
            (number, seat["outcome"])
            for match in expected
            for number, seat in enumerate(match["seats"])
            if query.get("player") in (None, seat["name"]) and seat["name"] != query.get("opponent")
        )
        summary = await server.get("/history/summary", params=query)
        assert summary["matches"] == len(expected)
        by_seat = [tuple(each.values()) for each in summary["seats"]] + [(0, 0, 0)] * 2
        assert by_seat[:4] == [
            (counted[n, "win"], counted[n, "draw"], counted[n, "loss"]) for n in range(4)
        ], query
    assert await find_match_ids(server, "player=ann&opponent=cat&result=win") == [
        four["id"],
        first["id"],
    ]

    async def export(query):
        text = (await server.http("GET", f"/history/export?format=csv&{query}")).text
        return list(csv.DictReader(text.splitlines()))

    for row, match in zip(await export("moves=true"), history, strict=True):
        blanks = [""] * (4 - int(row["seats"]))
        assert [row[f"player_{n}"] for n in range(4)] == match["players"] + blanks
        assert [row[f"rank_{n}"] for n in range(4)] == [
            str(seat["rank"] or "") for seat in match["seats"]
        ] + blanks
        assert len(row["moves"].split()) == len(row["move_seats"].split()) == 3 * int(row["seats"])
    narrow, wide = list((await export("seats=2"))[0]), list((await export("result=void"))[0])
    assert "player_2" not in narrow and "player_2" in wide and "player_3" not in wide
    assert wide[: len(narrow)] == narrow


async def moves_for(server, match, reader=None):
    detail = await server.get(f"/matches/{match}", by=reader)
    return list(zip(detail["move_turns"], detail["move_seats"], detail["moves"], strict=True))


async def test_a_pending_move_is_shown_to_its_maker_alone(server):
    match, sockets = await start(server, ["ann", "bob", "cat"])
    await sockets[2].must("move", match=match, turn=0, move="say:3", note="high")
    assert await moves_for(server, match, sockets[2].name) == [(0, 2, "say:3")]
    for reader in (None, sockets[0].name, await server.operator()):
        for path in (f"/matches/{match}", f"/matches/{match}/replay", "/history/export?moves=1"):
            assert "say:3" not in (await server.http("GET", path, by=reader)).text
    assert "say:3" not in (await server.http("GET", "/me/export", by=sockets[0].name)).text
    await sockets[0].must("resign", match=match)
    await sockets[1].must("move", match=match, turn=0, move="say:1", note="low")
    log = [(0, 2, "say:3"), (0, 0, "(resignation)"), (0, 1, "say:1")]
    assert await moves_for(server, match) == log
    await sockets[1].must("resign", match=match)
    assert await moves_for(server, match) == log
    replay = load_replay(
        (await server.http("GET", f"/matches/{match}/replay", by=sockets[1].name)).text
    )
    assert (replay.seats, replay.ranks, replay.notes) == ([2, 0, 1], [3, 2, 1], {2: "low"})
    assert replay.verified(Auction())[-1].turn == 1


async def test_a_secret_move_is_shown_to_others_once_the_match_is_over(server):
    match, (mover, other) = await start(server, ["ann", "bob"], "hoard")
    await mover.must("move", match=match, turn=0, move="add:2")
    assert await moves_for(server, match, mover.name) == [(0, 0, "add:2")]
    for reader in (None, other.name):
        assert await moves_for(server, match, reader) == [(0, 0, "add")]
    await other.must("resign", match=match)
    assert await moves_for(server, match) == [(0, 0, "add:2")]


async def test_secret_moves_that_may_give_a_deck_away_stay_with_their_maker(
    start_server, monkeypatch
):
    server = await start_server()
    (mover, other), (state, _) = await start_match(*await server.pair())
    await mover.move(state)
    await other.must("resign", match=state["match"])
    monkeypatch.setattr(type(load_game("token-battle")), "view_move", lambda *_: None)
    for reader in (mover.name, await server.operator()):
        assert await moves_for(server, state["match"], reader) == [(0, 0, state["legal"][0])]
    assert await moves_for(server, state["match"], other.name) == [(0, 0, None)]
    assert (await server.get("/history/export?moves=true"))["moves"] == [None]
