"""The audit passes, and each check fails once its fault is planted."""

import asyncio
import json
import shutil
import sys
from pathlib import Path

import pytest
from msgspec import structs
from sqlalchemy import create_engine

import duelhall
from duelhall_games import DeckRules, State, game_ids
from duelhall_games.arcomage import Arcomage
from duelhall_games.play import Play
from duelhall_games.token_battle import TokenBattle
from duelhall_ops.audit import clients, secrecy
from duelhall_ops.audit.cheating import check_cheating
from duelhall_ops.audit.replays import check_replays
from duelhall_ops.audit.secrecy import check_secrecy
from duelhall_ops.audit.server import CheckFailedError, audit_server
from duelhall_protocol import Refusal
from duelhall_server.api.session import Session
from duelhall_server.history import match_queries
from duelhall_server.matches.handler import MatchHandler
from duelhall_server.matches.match import Match
from tests.support.commands import Commands
from tests.support.leaky_games import Turns
from tests.support.wire import concede, play_match, start_match


def wrap(monkeypatch, holder, name, change):
    """`change` gets what the real function returned, and its arguments."""
    real = getattr(holder, name)
    monkeypatch.setattr(holder, name, lambda *arguments: change(real(*arguments), *arguments))


@pytest.mark.slow
def test_the_audit_passes(commands):
    done = commands.run("audit", "--json")
    findings = {finding["check"]: finding["passed"] for finding in json.loads(done.stdout)}
    assert findings == dict.fromkeys(["clients", "cheating", "secrecy", "replays"], True)
    assert done.returncode == 0
    # The planted leaks below each play one game, so this shows that the command plays all.
    assert f"only secrets changed in {', '.join(game_ids())}" in done.stdout


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("def hint():\n    from duelhall_games import load_game", "imports duelhall_games"),
        ("__import__('duelhall_' + 'games')", "cannot play without the rules"),
    ],
)
async def test_a_client_that_imports_the_rules_fails(tmp_path, monkeypatch, line, fault):
    planted = shutil.copytree(Path(duelhall.__file__).parent, tmp_path / "duelhall")
    with (planted / "client.py").open("a") as source:
        source.write(f"\n{line}\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(clients, "source_files", lambda _: list(planted.glob("*.py")))
    async with audit_server() as server:
        with pytest.raises(CheckFailedError, match=fault):
            await clients.check_clients(server)


def any_seat_may_move(monkeypatch):
    real = Match.move
    monkeypatch.setattr(Match, "move", lambda match, _, *rest: real(match, match.movers[0], *rest))


def anyone_is_a_player(monkeypatch):
    def seat_of(handler, account_id):
        return handler.match.setup.seat_of(account_id) or 0

    monkeypatch.setattr(MatchHandler, "_seat_of", seat_of)


def any_move_is_legal(monkeypatch):
    real = Play.after
    monkeypatch.setattr(Play, "after", lambda play, *_: real(play, State.legal(play.state)[0]))


def a_client_sets_the_clocks(monkeypatch):
    real = Session.handle

    def handle(session, frame):
        message = json.loads(frame)
        if message["type"] == "move" and "clocks" in message:
            found = session._services.matches.running(message["match"])
            if found and found.match.clocks:
                clocks = structs.replace(found.match.clocks, left=tuple(message["clocks"]))
                found.match = structs.replace(found.match, clocks=clocks)
        real(session, frame)

    monkeypatch.setattr(Session, "handle", handle)


def any_deck_is_legal(monkeypatch):
    monkeypatch.setattr(DeckRules, "check", lambda *_: None)


@pytest.mark.parametrize(
    ("plant", "fault"),
    [
        (any_seat_may_move, "out of turn"),
        (anyone_is_a_player, "another's move"),
        (any_move_is_legal, "an illegal move"),
        (a_client_sets_the_clocks, "a forged field"),
        (any_deck_is_legal, "one card many times"),
    ],
)
async def test_a_server_that_can_be_cheated_fails(monkeypatch, plant, fault):
    plant(monkeypatch)
    async with audit_server() as server:
        with pytest.raises(CheckFailedError, match=fault):
            await check_cheating(server)


def the_next_card_is_in_the_view(monkeypatch):
    wrap(monkeypatch, Arcomage, "view", lambda view, _, at, *__: {**view, "next": at["deck"][:3]})


def spectators_see_the_sizes_of_the_stacks(monkeypatch):
    def with_sizes(view, _, position, seat, __):
        sizes = [[len(stack) for stack in deck] for deck in position["stacks"]]
        return {**view, "sizes": sizes} if seat is None else view

    wrap(monkeypatch, TokenBattle, "view", with_sizes)


def the_seed_goes_out_early(monkeypatch):
    wrap(monkeypatch, Match, "state_for", lambda state, m, *_: {**state, "seed": m.setup.seed})


def the_history_shows_every_deck_and_note(monkeypatch):
    real, second_seat = match_queries.detail, match_queries.Reader(account_id=2)
    monkeypatch.setattr(match_queries, "detail", lambda db, match, _: real(db, match, second_seat))


def one_reader_s_answer_is_kept_for_the_next(monkeypatch):
    real, kept = match_queries.detail, {}

    def detail(db, match, reader):
        found = real(db, match, reader)
        return kept.setdefault((match, found.result is None), found)

    monkeypatch.setattr(match_queries, "detail", detail)


def a_route_crashes(monkeypatch):
    monkeypatch.setattr(match_queries, "page", None)


def an_error_confirms_a_guess(monkeypatch):
    real = Match.move

    def move(match, seat, *rest):
        if seat != match.movers[0]:
            raise Refusal("not_your_turn", f"they hold {match.play.state.legal()}")
        return real(match, seat, *rest)

    monkeypatch.setattr(Match, "move", move)


def a_state_shows_the_moves_that_wait(monkeypatch):
    def with_pending(states, play, *_):
        return [{**state, "waiting": list(map(list, play.pending))} for state in states]

    wrap(monkeypatch, Play, "states", with_pending)


def the_history_shows_the_moves_that_wait(monkeypatch):
    def every_move(game, log, seat):
        return [(entry, entry.move) for entry in log.moves]

    monkeypatch.setattr("duelhall_server.history.service.moves_seen_by", every_move)


def a_review_names_everybody_s_best_move(monkeypatch):
    monkeypatch.setattr("duelhall_server.reviews.secrecy._is_public_choice", lambda *_: True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plant", "game", "fault"),
    [
        (a_state_shows_the_moves_that_wait, "goofspiel", "`waiting.0.1` tells|differs at waiting"),
        (the_history_shows_the_moves_that_wait, "rock-paper-scissors", "/matches/ID` differs"),
        (the_next_card_is_in_the_view, "arcomage", "seat-0: `state` differs at view.next"),
        (spectators_see_the_sizes_of_the_stacks, "token-battle", "differs at view.sizes"),
        (the_seed_goes_out_early, "arcomage", "differs at seed"),
        (the_history_shows_every_deck_and_note, "token-battle", "`/api/v1/matches/ID` differs"),
        (one_reader_s_answer_is_kept_for_the_next, "token-battle", "seat-1: `/api/v1/matches/ID`"),
        (an_error_confirms_a_guess, "arcomage", "`error` differs at message"),
        (a_review_names_everybody_s_best_move, "arcomage", "/review` differs at body.turns"),
        (a_route_crashes, "arcomage", "`/api/v1/matches` fails with 500"),
    ],
)
async def test_a_leak_on_any_route_fails(monkeypatch, plant, game, fault):
    plant(monkeypatch)
    monkeypatch.setattr(secrecy, "game_ids", lambda: [game])
    # The servers must find each by themselves, without the conformance suite's search.
    monkeypatch.setattr(secrecy, "secrets", lambda _: None)
    with pytest.raises(CheckFailedError, match=fault):
        await check_secrecy()


@pytest.mark.slow
async def test_states_that_one_server_repeats_after_a_stall_are_no_leak(monkeypatch):
    real, stalls = secrecy._readable_paths, [True]

    async def every_path(server, places):
        if stalls and stalls.pop():
            server.application.matches.resend_states()
        return await real(server, places)

    monkeypatch.setattr(secrecy, "_readable_paths", every_path)
    monkeypatch.setattr(secrecy, "game_ids", lambda: ["tic-tac-toe"])
    assert "stayed the same" in await check_secrecy()
    assert not stalls


async def test_a_game_that_gives_a_move_away_fails(monkeypatch):
    monkeypatch.setattr(secrecy, "game_ids", lambda: ["turns"])
    monkeypatch.setattr(secrecy, "load_game", lambda _: Turns("last"))
    with pytest.raises(CheckFailedError, match=r"turns gives a secret away.*`last\.move` tells"):
        await check_secrecy()


async def test_a_tampered_database_fails(server):
    players = await server.pair()
    (*_, played), _ = await play_match(*players, "arcomage")
    conceded = await concede(*players)
    await start_match(*players)
    with server.engine.connect() as db:
        assert check_replays(db).startswith("3 stored matches")
    where = f"WHERE id = '{played['match']}'"
    for tampering, fault in [
        (f"UPDATE matches SET winner = 1 - coalesce(winner, 0) {where}", "its moves lead to"),
        (f"UPDATE matches SET seed = '{'0' * 64}' {where}", "does not fit its commitment"),
        ("UPDATE moves SET move = 'play:nothing' WHERE number = 3", "move 3 does not replay"),
        (f"DELETE FROM moves WHERE number = {played['turn'] - 1}", "and its log has"),
        (f"UPDATE matches SET reason = 'score-limit' WHERE id = '{conceded}'", "no result"),
        ("UPDATE rules SET document = replace(document, 'Orc', 'Ork')", "has been altered"),
    ]:
        with server.engine.connect() as whole, create_engine("sqlite://").connect() as db:
            whole.connection.driver_connection.backup(db.connection.driver_connection)
            db.exec_driver_sql(tampering)
            db.commit()
            with pytest.raises(CheckFailedError, match=f"1 of 3 matches fail: .*{fault}"):
                check_replays(db)


# That check is most of an audit's time, never reads --db, and runs in `test_the_audit_passes`.
WITHOUT_SECRECY = """
import asyncio
from duelhall_cli.main import main
from duelhall_ops import audit
audit.check_secrecy = lambda: asyncio.sleep(0, "left out")
main()
"""


@pytest.mark.slow
async def test_the_command_checks_an_operator_s_database_while_it_serves(server, tmp_path):
    match = await concede(*await server.pair())
    server.sql("UPDATE matches SET commitment = 'forged'")
    with Commands(tmp_path, [sys.executable, "-c", WITHOUT_SECRECY]) as commands:
        audit = await asyncio.to_thread(commands.run, "audit", "--db", server.db)
    assert audit.stdout.count("FAIL") == 1
    assert audit.returncode == 1
    assert f"FAIL  replays   1 of 1 matches fail: match {match}" in audit.stdout
