"""A server runs a tournament from its check-in to its final standings."""

import asyncio
from contextlib import suppress

import pytest
from websockets import ConnectionClosed

from duelhall.online.runner import Runner
from tests.support.wire import concede, eventually, from_now, lose_next

pytestmark = pytest.mark.on_nodes


async def create_cup(server, **terms):
    cup = {"name": "cup", "game": "tic-tac-toe", "starts_at": from_now(3000)}
    await server.admin("POST", "/tournaments", cup | terms)


async def start_cup(server, names, **terms):
    """Create a tournament, check in bots with those names, start it, and return their sockets."""
    await create_cup(server, **terms)
    bots = [await server.bot(name) for name in names]
    for bot in bots:
        await bot.must("check_in", tournament="CUP")
    await server.admin("POST", "/tournaments/cup/start", {})
    return bots


async def lose_alphabetically(bot):
    """Resign against anyone earlier in the alphabet, until the tournament or the socket ends."""
    with suppress(ConnectionClosed):
        while (message := await bot._first(lambda m: m["type"] != "ok"))["type"] != "notice":
            if (
                message["type"] == "state"
                and not message["result"]
                and bot.name == max(message["players"])
            ):
                await bot.send(type="resign", match=message["match"])


async def final_report(server):
    async def report():
        found = await server.get("/tournaments/cup")
        return found["status"] == "finished" and found

    return await eventually(report)


def figures(report, *names):
    return [tuple(row[name] for name in ("name", *names)) for row in report["standings"]]


async def test_a_round_robin_from_check_in_to_its_cross_table(server):
    bots = await start_cup(server, ["ccc", "aaa", "bbb"], games=2)
    await asyncio.gather(*map(lose_alphabetically, bots))
    report = await final_report(server)
    assert figures(report, "place", "points") == [("aaa", 1, 4), ("bbb", 2, 2), ("ccc", 3, 0)]
    matches = (await server.get("/matches?tournament=cup"))["matches"]
    linked = {game["match"] for pairing in report["pairings"] for game in pairing["games"]}
    assert linked == {match["id"] for match in matches} and not any(m["rated"] for m in matches)
    assert len({tuple(match["players"]) for match in matches}) == 6
    assert len((await server.get("/matches?tournament=CUP&player=aaa&result=win"))["matches"]) == 4
    export = await server.http("GET", "/tournaments/cup/export")
    assert export.text.splitlines()[1].startswith("1,aaa,aaa-owner,4")


async def test_a_swiss_keeps_its_pairings_over_a_restart_and_a_voided_game(server):
    names = ["aaa", "bbb", "ccc", "ddd", "eee"]
    aaa, *_ = await start_cup(server, names, format="swiss", games=1, at_once=1)
    lost = await lose_next(aaa)
    before = await server.get("/tournaments/cup")
    assert before["rounds"] == 3 and before["pairings"][2]["players"] == ["eee", None]
    await server.admin("POST", f"/matches/{lost['match']}/void", {"reason": "a dispute"})
    await server.restart()
    await asyncio.gather(*[lose_alphabetically(await server.bot(name)) for name in names])
    report = await final_report(server)
    tables = [pairing["players"] for pairing in report["pairings"]]
    assert tables[:3] == [pairing["players"] for pairing in before["pairings"]]
    assert len(tables) == len(set(map(frozenset, tables))) == 9
    points = dict(figures(report, "points"))
    assert points["aaa"] == 3 and sum(points.values()) == 9
    for name, buchholz in figures(report, "buchholz"):
        rivals = {each for table in tables if name in table for each in table} - {name, None}
        assert buchholz == sum(points[rival] for rival in rivals)
    export = await server.http("GET", "/tournaments/cup/export")
    assert export.text.splitlines()[0].endswith("sonneborn_berger,buchholz,byes")


async def test_at_a_table_of_three_the_others_play_on_without_an_absent_player(server):
    await create_cup(server, game="goofspiel", seats=3, absence_ms=0)
    bots = [await server.bot(name) for name in ("aaa", "bbb", "ccc")]
    for bot in bots[:2]:
        await bot.must("check_in", tournament="cup")
    refusal = await server.try_admin("POST", "/tournaments/cup/start", {})
    assert "fewer than 3 players" in refusal.json()["message"]
    await bots[2].must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    first = await bots[2].expect("state")
    await bots[2].must("resign", match=first["match"])
    await bots[2].socket.close()

    async def ccc_has_gone():
        return len((await server.get("/lobby"))["players"]) == 2

    await eventually(ccc_has_gone)
    await bots[1].must("resign", match=first["match"])
    for _ in range(2):
        state = await bots[1].expect("state", result=None)
        while state["match"] == first["match"]:
            state = await bots[1].expect("state", result=None)
        assert sorted(state["players"]) == ["aaa", "bbb"]
        await bots[1].must("resign", match=state["match"])
    assert figures(await final_report(server), "points", "wins", "losses", "forfeits") == [
        ("aaa", 3, 3, 0, 0),
        ("bbb", 1.5, 0, 3, 0),
        ("ccc", 0, 0, 3, 2),
    ]


async def test_terms_that_the_game_or_the_format_cannot_take_are_refused_by_cause(server):
    for terms, cause in [
        ({"game": "goofspiel", "seats": 5}, "takes 2 to 4 players, not 5"),
        ({"game": "goofspiel", "seats": 3, "format": "knockout"}, "needs matches of two seats"),
        ({"game": "goofspiel", "rounds": 3}, "only a Swiss tournament"),
    ]:
        body = {"name": "cup", "starts_at": from_now(600), **terms}
        assert cause in (await server.try_admin("POST", "/tournaments", body)).json()["message"]


async def test_a_knockout_is_seeded_by_its_ladder(server):
    await concede(await server.bot("bbb"), await server.bot("ccc"), "tic-tac-toe", rated=True)
    terms = {"format": "knockout", "games": 1, "seeding": "tic-tac-toe-open"}
    await asyncio.gather(
        *map(lose_alphabetically, await start_cup(server, ["aaa", "bbb", "ccc"], **terms))
    )
    report = await final_report(server)
    assert figures(report, "place", "seed") == [("aaa", 1, 3), ("ccc", 2, 1), ("bbb", 3, 2)]
    assert [(p["round"], p["players"], p["winner"]) for p in report["pairings"]] == [
        (1, ["ccc", None], "ccc"),
        (1, ["bbb", "aaa"], "aaa"),
        (2, ["ccc", "aaa"], "aaa"),
    ]
    semi_final = report["pairings"][1]["games"][0]["match"]
    refusal = await server.try_admin("POST", f"/matches/{semi_final}/void", {"reason": "late"})
    assert "has gone on" in refusal.json()["message"]


async def test_a_tournament_starts_by_the_clock_and_check_in_has_its_window(server):
    one, two, late = [await server.bot(name) for name in ("one", "two", "late")]
    await create_cup(server, check_in_ms=60_000)
    assert (await one.ask("check_in", tournament="cup"))["retry_after_ms"] > 2_000_000
    await server.admin("POST", "/tournaments/cup/start", {"starts_at": from_now(50)})
    for bot in (one, late):
        await bot.must("check_in", tournament="cup")
    await late.must("check_out", tournament="cup")
    assert (await server.try_admin("POST", "/tournaments/cup/start", {})).status_code == 403
    await two.must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {"starts_at": from_now(0.2)})
    assert (await one.expect("state"))["tournament"] == "cup"
    assert await late.refused("check_in", tournament="cup") == "forbidden"
    assert await one.refused("check_out", tournament="cup") == "forbidden"
    await one.must("check_in", tournament="cup")


async def test_a_tournament_without_two_players_is_cancelled(server):
    await create_cup(server)
    await server.admin("POST", "/tournaments/cup/start", {"starts_at": from_now(0.5)})

    async def is_cancelled():
        return (await server.get("/tournaments/cup"))["status"] == "cancelled"

    await eventually(is_cancelled)


async def test_a_check_in_needs_admission_a_legal_deck_and_a_free_entry(server):
    first, second = [await server.bot(name, owner="maker") for name in ("first", "second")]
    terms = {"game": "token-battle", "names": ["maker"], "entries_per_owner": 1}
    await create_cup(server, **terms)
    assert await (await server.bot("other")).refused("check_in", tournament="cup") == "forbidden"
    assert await first.refused("check_in", tournament="cup", deck=[["turret"]]) == "illegal_deck"
    assert await first.refused("check_in", tournament="nope") == "not_found"
    await first.must("check_in", tournament="cup", deck="random")
    assert await second.refused("check_in", tournament="cup") == "forbidden"


async def test_whoever_stays_away_forfeits(server):
    await create_cup(server, absence_ms=100)
    for name in ("aaa", "bbb", "ccc"):
        await (bot := await server.bot(name)).must("check_in", tournament="cup")
        if name != "ccc":
            await bot.socket.close()

    async def only_ccc_is_connected():
        return [player["name"] for player in (await server.get("/lobby"))["players"]] == ["ccc"]

    await eventually(only_ccc_is_connected)
    await server.admin("POST", "/tournaments/cup/start", {})
    expected = [("ccc", 1, 4, 0), ("aaa", 2, 0, 4), ("bbb", 2, 0, 4)]
    assert figures(await final_report(server), "place", "points", "forfeits") == expected


async def test_a_tournament_goes_on_after_a_restart_and_nobody_forfeits_for_that(server):
    names = ["aaa", "bbb", "ccc", "ddd"]
    *_, last = await start_cup(server, names, at_once=1)
    await lose_next(last)
    await last.expect("state", result=None)
    assert len((await server.get("/lobby"))["matches"]) == 1
    await server.restart()
    await asyncio.gather(*[lose_alphabetically(await server.bot(name)) for name in names])
    assert figures(await final_report(server), "points", "forfeits") == [
        (name, points, 0) for name, points in zip(names, (6, 4, 2, 0), strict=True)
    ]
    assert len((await server.get("/matches?tournament=cup"))["matches"]) == 12


async def test_an_aborted_or_voided_game_is_played_again(server):
    one, two = await start_cup(server, ["one", "two"])
    lost = await lose_next(one, two)
    running = await one.expect("state", result=None)
    await server.admin("POST", f"/matches/{lost['match']}/void", {"reason": "a dispute"})
    await server.admin("POST", f"/matches/{running['match']}/abort", {"reason": "a dispute"})
    await two.expect("state", match=running["match"], result=None)
    seats = [(await lose_next(two))["seat"] for _ in range(2)]
    assert sorted(seats) == [0, 1]
    assert figures(await final_report(server), "points") == [("one", 2), ("two", 0)]


async def test_a_cancelled_tournament_starts_no_more_games(server):
    one, two = await start_cup(server, ["one", "two"])
    await server.admin("POST", "/tournaments/cup/cancel")
    await lose_next(one, two)
    await server.application.director.directing.run_now()
    assert await one.rest() == []


async def test_the_sdk_waits_for_check_in_to_open(server, monkeypatch):
    monkeypatch.setattr("duelhall.online.check_in._MAX_RETRY_DELAY_S", 0.05)
    await create_cup(server, check_in_ms=60_000)
    runner = Runner("random", server.url, await server.bot_account("robot"), tournaments=["cup"])
    running = asyncio.create_task(runner.run())
    await runner.ready.wait()
    await server.admin("POST", "/tournaments/cup/start", {"starts_at": from_now(50)})

    async def checked_in():
        return (await server.get("/tournaments/cup"))["standings"]

    assert (await eventually(checked_in))[0]["name"] == "robot"
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
