"""Playing on starts from what the asker could see, and is then a match like any other."""

import json
from datetime import UTC, datetime

import pytest

from duelhall_games import load_game, load_replay
from duelhall_games.token_battle import TokenBattle
from duelhall_ops.audit.replays import check_replays
from duelhall_server.history import pruning
from tests.support.reviews import HeldJudge, make_moves, reviewed_turns, short_match
from tests.support.wire import start_group_match, start_match


async def play_on(person, bots, match, turn):
    """Return the new match's sockets and first states, both by seat."""
    names = [bot.name for bot in bots]
    offer = (await person.must("play_on", match=match, turn=turn, opponents=names))["challenge"]
    for bot in bots:
        asked = await bot.expect("challenged", challenge=offer)
        assert (asked["rated"], asked["play_on"]) == (False, match)
        await bot.must("accept", challenge=offer)
    seated = [(each, await each.expect("state", challenge=offer)) for each in (person, *bots)]
    return zip(*sorted(seated, key=lambda each: each[1]["seat"]), strict=True)


@pytest.mark.on_nodes
async def test_a_player_keeps_their_view_and_the_rival_s_cards_are_dealt_anew(start_server):
    server = await start_server(judge=HeldJudge())
    bot, game = await server.bot("bot"), load_game("token-battle")
    match, (_, person) = await short_match(*await server.pair(), game.id, rated=True)
    before = (await server.get(f"/matches/{match}/states", by=person.name))["states"][3]
    sockets, states = await play_on(person, [bot], match, 3)
    own, new = states[1], states[1]["match"]
    assert sockets == (bot, person)
    assert [own[key] for key in ("view", "seen", "legal")] == [
        before[key] for key in ("view", "seen", "legal")
    ]
    assert (own["turn"], own["origin"]) == (0, {"match": match, "turn": 3})
    assert states[0]["view"]["stacks"][0] != game.decks.starter()
    states = await make_moves(sockets, states, [None] * 2)

    assert pruning.prune(server.engine, datetime.now(UTC)) == 1
    await server.restart()
    person = await server.connect(person.name)
    resumed = await person.expect("state", match=new)
    assert (resumed["view"], resumed["seen"]) == (states[1]["view"], states[1]["seen"])
    await person.must("resign", match=new)
    replay = load_replay((await server.http("GET", f"/matches/{new}/replay", by=person.name)).text)
    assert len(replay.verified(game)) == 3 and replay.seen == before["seen"]
    # The file has the player's stacks.
    assert (await server.http("GET", f"/matches/{new}/replay", by="bot")).status_code == 403
    exported = (await server.http("GET", "/history/export?moves=true")).text.splitlines()
    assert json.loads(exported[0])["origin"] == own["origin"]
    assert len(await reviewed_turns(server, new)) == 2
    with server.engine.connect() as db:
        assert check_replays(db).startswith("1 stored matches replay")


async def test_an_onlooker_takes_the_mover_s_side_and_the_rest_is_refused(server, monkeypatch):
    one, two = await server.pair()
    onlooker, bots = await server.connect("three"), [await server.bot(f"bot{n}") for n in (1, 2)]
    match, (first, _) = await short_match(one, two, "arcomage", [None])
    real = (await server.get(f"/matches/{match}/states", by=first.name))["states"][0]["view"]
    sockets, states = await play_on(onlooker, bots[:1], match, 0)
    assert sockets[0] is onlooker
    assert states[0]["view"]["players"][0]["hand"] != real["players"][0]["hand"]

    sockets, states = await start_group_match([one, two, onlooker], "token-battle")
    group = states[0]["match"]
    await make_moves(sockets, states, [None])
    for leaver in sockets[1:]:
        await leaver.must("resign", match=group)
    assert next(iter(await play_on(sockets[1], bots, group, 1))) == (bots[0], sockets[1], bots[1])

    won, _ = await short_match(one, two, moves=["a1", "b1", "a2", "b2", "a3"])
    _, (running, _) = await start_match(one, two, "checkers")
    monkeypatch.delattr(TokenBattle, "sample")
    for fields, cause in [
        ({"match": running["match"]}, "still running"),
        ({"turn": 5}, "was over at turn 5"),
        ({"turn": 2**63 - 1}, "ended before turn"),
        ({"opponents": ["two"]}, "two is a person"),
        ({"opponents": ["nobody"]}, "is online"),
        ({"opponents": ["bot1", "bot2"]}, "takes 1 of"),
        ({"match": group, "turn": 2}, "had left by turn 2"),
        ({"match": group}, "would give away"),
    ]:
        request = {"match": won, "turn": 0, "opponents": ["bot1"], **fields}
        assert cause in (await one.ask("play_on", **request))["message"]
