"""OpenSpiel's games are offered when they are named, and their matches outlive OpenSpiel."""

import asyncio

import pytest

from duelhall_games import GameError, load_game, load_replay, spiel
from tests.support.wire import play_match

pytest.importorskip("pyspiel")
pytestmark = [pytest.mark.on_nodes, pytest.mark.slow]

POKER = "spiel-kuhn_poker"


async def listed(server, query=""):
    return [game["id"] for game in (await server.get(f"/games{query}"))["games"]]


async def test_a_game_is_described_on_request_and_listed_once_it_has_a_ladder(server):
    game = load_game(POKER)
    assert (await server.get(f"/rules/{game.rules_hash}/guide"))["title"] == game.title
    described = await server.get(f"/games/{POKER}")
    assert (described["rules"], described["is_featured"]) == (game.rules_hash, False)
    assert (await server.get("/games/spiel-chinese_checkers"))["seat_counts"] == [2, 3, 4, 6]
    assert POKER in (await server.http("GET", "/games/spiel-kuhn-poker")).json()["message"]
    assert POKER not in await listed(server) and POKER in await listed(server, "?all=true")
    await server.admin("POST", "/ladders", {"name": "poker", "game": POKER})
    assert POKER in await listed(server)


async def test_without_a_ladder_a_game_is_played_unrated(server):
    one, two = await server.pair()
    for terms, cause in [({"rated": True}, "no ladder"), ({"options": {"players": 3}}, "2 seats")]:
        assert cause in (await one.ask("challenge", opponent="two", game=POKER, **terms))["message"]
    await asyncio.gather(*(socket.must("queue", game=POKER) for socket in (one, two)))
    await one.expect("state", game=POKER, rated=False)


async def test_a_finished_match_opens_and_exports_without_open_spiel(server, monkeypatch):
    def missing():
        raise GameError("OpenSpiel is not installed")

    (*_, last), _ = await play_match(*await server.pair(), POKER)
    path = f"/matches/{last['match']}"
    before = await server.get(path)
    monkeypatch.setattr(spiel, "check_installed", missing)
    monkeypatch.setattr(spiel, "pyspiel", missing)
    load_game.cache_clear()
    await server.restart()
    assert "not installed" in (await server.http("GET", f"/games/{POKER}")).json()["message"]
    assert await server.get(path) == before and before["result"] == last["result"]
    states = (await server.get(f"{path}/states"))["states"]
    assert states[-1]["boardless"] and states[-1]["result"] == last["result"]
    assert (await server.get(f"/rules/{before['rules']}/guide"))["game"] == POKER
    assert load_replay((await server.http("GET", f"{path}/replay")).text).moves == before["moves"]
    assert (await server.get("/history/export?moves=true"))["moves"] == before["moves"]
