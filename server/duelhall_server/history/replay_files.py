"""Writes stored matches as files for `duelhall replay`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from sqlalchemy import Engine

from duelhall_games import Game, Json, Replay, dump_replay
from duelhall_games.registry import RetiredRules, rules_for_reading
from duelhall_protocol import Code, Refusal
from duelhall_server.history import match_queries, search
from duelhall_server.history.exports import PAGE_SIZE
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import MatchDetail, Reader
from duelhall_server.matches import match_store
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.log import MatchLog
from duelhall_server.matches.match import Match
from duelhall_server.matches.replay import replay
from duelhall_server.rules import rules_store

# Eight long names would not fit in a file's name.
_MAX_NAMES_LENGTH = 100


def replay_file(game: Game | RetiredRules, log: MatchLog, detail: MatchDetail) -> str:
    """Return the text of a match's replay file, which reveals no more than `detail` does.

    Refuses a running match, and one with a hidden deck that the reader may not see.
    """
    if log.ending is None:
        raise Refusal(Code.FORBIDDEN, "this match is still running; its replay comes with its end")
    match = replay(game, log)
    whole = replay_of(match, game.rules)
    decks = whole.decks
    if isinstance(match.play, BoardlessPlay):
        decks = detail.decks  # Only the rules could say whether the other decks were public.
        # A first position may hold those decks too.
        whole = whole if decks == whole.decks else replace(whole, start=None)
    elif decks != detail.decks and match.play.view(None) != whole.end:
        message = "a replay file holds the hidden decks, so only an operator can have this one"
        raise Refusal(Code.FORBIDDEN, message)
    shown = {(note.turn, note.seat) for note in detail.notes}
    notes = {
        at: move.note
        for at, move in enumerate(match.moves)
        if move.note and (move.turn, move.seat) in shown
    }
    return dump_replay(replace(whole, players=detail.players, decks=decks, notes=notes))


def replay_of(match: Match, rules: Json) -> Replay:
    """Return a finished match as a replay, with all its decks and without notes."""
    setup, ending = match.setup, match.ending
    assert ending
    recorded = Replay(
        rules=rules,
        options=setup.options,
        players=[player.name for player in setup.players],
        decks=[player.deck for player in setup.players],
        seed=bytes.fromhex(setup.seed),
        moves=[move.move for move in match.moves],
        result=ending.displayed_result,
        start=setup.start.position if setup.start else None,
        seen=setup.start.seen if setup.start else None,
        end=match.play.state.position(),
    )
    seats = [move.seat for move in match.moves]
    return recorded.with_seats(seats, ending.to_message()["ranks"], match.turn)


def write_replays(
    engine: Engine, filters: Filters, folder: Path, limit: int | None = None
) -> tuple[int, int]:
    """Write a replay file, decks included, for each match that fits the filters.

    Returns how many were written, and how many were skipped because their moves had been pruned.
    """
    folder.mkdir(parents=True, exist_ok=True)
    games: dict[str, Game | RetiredRules] = {}
    written = pruned = 0
    for detail, log in islice(_details_and_logs(engine, filters), limit):
        if log.pruned:
            pruned += 1
            continue
        if detail.rules not in games:
            with engine.connect() as db:
                games[detail.rules] = rules_for_reading(rules_store.document(db, detail.rules))
        text = replay_file(games[detail.rules], log, detail)
        names = "-".join(detail.players)[:_MAX_NAMES_LENGTH]
        (folder / f"{names}-{detail.id}.json").write_text(text, "utf-8")
        written += 1
    return written, pruned


def _details_and_logs(engine: Engine, filters: Filters) -> Iterator[tuple[MatchDetail, MatchLog]]:
    before = None
    while True:
        with engine.connect() as db:
            finishes = search.newest_finishes(db, filters, before, PAGE_SIZE)
            found = match_queries.details(db, finishes, Reader(is_operator=True), with_moves=True)
            page = [(detail, log) for detail in found if (log := match_store.load(db, detail.id))]
        if not page:
            return
        yield from page
        before = finishes[-1]
