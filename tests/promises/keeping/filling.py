"""Fills a server's database with one of everything, as its users would."""

import asyncio
import json
import random
from datetime import UTC, datetime

from duelhall_games import load_game
from duelhall_games.cards.pool_files import pool_text
from duelhall_server.history import pruning
from tests.support.hosting import FakeRunner, play_a_hosted_match, upload
from tests.support.reviews import reviewed_turns, short_match
from tests.support.wire import GAMES, Socket, concede, from_now, play_match, start_match

# So that an invitation is still open whenever the database is read.
SETTINGS = {"invitation_ms": 500 * 365 * 86_400_000, "no_rate_limits": True}
SETTINGS |= {"runner_lease_ms": 600_000}
_FAR_FUTURE = "2900-01-01T00:00:00Z"
_REASON = {"reason": "a dispute"}
_WEEK_MS = 7 * 86_400_000


async def fill(server, files):
    """Put rows in every table. `files` is the folder of the kept files."""
    await _add_pools(server, files)
    await _add_people(server, files)
    await _add_ladder(server)
    await _add_finished_matches(server)
    await _add_review(server)
    await _add_correspondence_invitation(server)
    await _add_hosted_bot(server)
    await _add_running_matches(server)
    await _add_tournaments(server)
    await server.admin("PUT", "/registration", {"registration": "invitation"})


async def _request(server, method, path, body=None, *, by):
    answer = await server.http(method, path, body, by=by)
    assert answer.is_success, answer.text
    return answer.json() if answer.content else None


async def _add_pools(server, files):
    """Load pools and make them the defaults, so that the shipped cards can change freely."""
    for game in ("token-battle", "arcomage"):
        cards = pool_text(load_game(game)).replace("Row Strike", "Rowing").replace(",Orc,", ",Ork,")
        await server.admin("PUT", f"/pools/{game}/spring", {"cards": cards})
        await server.admin("POST", f"/pools/{game}/spring/default")
    ratios = (files / "balance" / "ratios.json").read_text("utf-8")
    small = {"cards": (files / "token-battle.csv").read_text("utf-8"), "ratios": json.loads(ratios)}
    await server.admin("PUT", "/pools/token-battle/small", small)


async def _add_people(server, files):
    roster = await server.admin(
        "POST", "/groups/class", content=(files / "roster.csv").read_bytes()
    )
    for name in ("one", "two", "banned", "leaver"):
        await server.account(name)
    await _request(
        server, "POST", "/me/groups", {"invitation": roster["people"][0]["invitation"]}, by="one"
    )
    chosen = {"theme": "dark", "animation_ms": 120, "publish_notes": True}
    await _request(server, "PATCH", "/settings", chosen, by="one")
    cards = (await server.get("/games/token-battle/random-deck"))["cards"]
    for name, stacks in [("Brouillon é", [["strike-row"], []]), ("Best", cards)]:
        deck = {"game": "token-battle", "name": name, "cards": stacks}
        saved = await _request(server, "POST", "/decks", deck, by="one")
    await _request(server, "PATCH", f"/decks/{saved['id']}", {"selected": True}, by="one")
    offer = {"game": "token-battle", "options": {"stacks": "open"}, "deck": "Best"}
    await _request(server, "POST", "/invitations", offer, by="one")
    await server.bot_account("benched", owner="one")
    await server.admin("PUT", "/accounts/benched/bench", _REASON)
    await server.admin("PUT", "/accounts/banned/ban", _REASON)
    again = await _request(
        server, "POST", "/login", {"name": "two", "password": "long enough"}, by=None
    )
    await _request(server, "POST", "/logout", by="two")
    server.tokens |= {"revoked": server.tokens["two"], "two": again["token"]}


async def _add_ladder(server):
    """Play two seasons with two versions of a bot, and prune the oldest match."""
    await play_match(*await server.pair(), "tic-tac-toe", rated=True)
    assert pruning.prune(server.engine, datetime.now(UTC)) == 1
    terms = {
        "name": "league",
        "game": "tic-tac-toe",
        "entries_per_owner": 2,
        "ends_at": _FAR_FUTURE,
    }
    await server.admin("POST", "/ladders", terms)
    for version in ("1.0", "2.0"):
        if version == "2.0":
            await server.admin("POST", "/ladders/league/seasons", {"ends_at": _FAR_FUTURE})
        bots = [await server.bot(f"{name}-bot", name, version=version) for name in ("one", "two")]
        for bot in bots:
            await bot.must("join_ladder", ladder="league")
        states = [await bot.expect("state") for bot in bots]
        for bot in bots:
            await bot.must("leave_ladder", ladder="league")
        await asyncio.gather(*map(Socket.play_out, bots, states))


async def _add_finished_matches(server):
    for game in GAMES:
        await play_match(*await server.pair(), game, rated=True)
    one, two = await server.pair()
    void = await concede(one, two, "tic-tac-toe", rated=True)
    await server.admin("POST", f"/matches/{void}/void", _REASON)
    (mover, _), (state, _) = await start_match(one, two, "checkers", rated=True)
    await mover.move(state, note="a note, déjà vu")
    await server.admin("POST", f"/matches/{state['match']}/abort", _REASON)
    clock = {"initial_ms": 1000, "increment_ms": 0}
    await one.ending((await start_match(one, two, "tic-tac-toe", clock=clock))[1][0]["match"])
    await concede(await server.connect("leaver"), two, "tic-tac-toe", rated=True)
    await _request(server, "POST", "/me/deletion", {"password": "long enough"}, by="leaver")


async def _add_review(server):
    """Review a match, and play on from it."""
    one, two = await server.pair()
    match, _ = await short_match(one, two, "token-battle", [None] * 2)
    await reviewed_turns(server, match)
    bot = await server.bot("two-bot", "two")
    offer = await one.must("play_on", match=match, turn=1, opponent=bot.name)
    await bot.must("accept", challenge=offer["challenge"])
    await one.must("resign", match=(await one.expect("state", result=None))["match"])


async def _add_correspondence_invitation(server):
    """Take the second of three seats, at an invitation that is open whenever it is read."""
    offer = {"game": "goofspiel", "seats": 3, "clock": {"days": 3}}
    invitation = (await _request(server, "POST", "/invitations", offer, by="one"))["id"]
    await (await server.connect("two")).must("attend", invitation=invitation)
    server.sql("UPDATE invitations SET expires_at = (SELECT max(expires_at) FROM invitations)")


async def _add_hosted_bot(server):
    """Upload two versions, of which one passes and plays, and let the runner leave."""
    runner, rival = await FakeRunner.start(server), await server.connect("two")
    await play_a_hosted_match(server, runner, rival, "hosted", owner="one", ladder="checkers")
    await upload(server, "hosted", b"int broken", owner="one")
    await runner.judge("hosted", "rejected", problem="it does not build", build_log="error: é")
    await runner.must("DELETE", "")


async def _add_running_matches(server):
    rng = random.Random(0)
    for game in GAMES:
        terms = {"clock": None} if game == "checkers" else {"rated": True}
        sockets, states = await start_match(*await server.pair(), game, **terms)
        for turn in range(1, 4):
            seat = states[0]["to_move"]
            await sockets[seat].move(states[seat], rng.choice(states[seat]["legal"]), note="mine")
            states = [await s.expect("state", match=states[0]["match"], turn=turn) for s in sockets]
    await (await server.connect("one")).must(
        "sandbox", game="token-battle", pool="small", deck="random"
    )


async def _add_tournaments(server):
    """Create one tournament that is to come, two that have finished, and one under way."""
    terms = {"game": "tic-tac-toe", "absence_ms": _WEEK_MS}
    await server.admin("POST", "/tournaments", {**terms, "name": "next", "starts_at": _FAR_FUTURE})
    for name, form in [("cup", "knockout"), ("swiss", "swiss"), ("open", "round-robin")]:
        own = {"name": name, "format": form, "starts_at": from_now(600)}
        await server.admin("POST", "/tournaments", terms | own)
        loser, winner = await server.bot("one-bot"), await server.bot("two-bot")
        for bot in (loser, winner):
            await bot.must("check_in", tournament=name)
        await server.admin("POST", f"/tournaments/{name}/start", {})
        for _ in range(1 if name == "open" else 2):
            state = await loser.expect("state", tournament=name, result=None)
            await loser.must("resign", match=state["match"])
        if name != "open":
            await loser.expect("notice", code="finished")
    await loser.expect("state", tournament="open", result=None)
