"""A stored match as a file for `duelhall replay`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sqlalchemy import Engine

from duelhall_games import Game, Replay, dump_replay
from duelhall_games.retired import RetiredRules, rules_for_reading
from duelhall_protocol import Code, Refusal
from duelhall_server.history import match_queries, search
from duelhall_server.history.exports import PAGE
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import MatchDetail, Reader
from duelhall_server.matches import match_store
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.log import MatchLog
from duelhall_server.matches.replay import replay
from duelhall_server.rules import rules_store


def replay_file(game: Game | RetiredRules, log: MatchLog, seen: MatchDetail) -> str:
    """`seen` is the match as its reader may see it, and the file tells no more."""
    setup = log.setup
    if log.ending is None:
        raise Refusal(Code.FORBIDDEN, "this match is still running; its replay comes with its end")
    match = replay(game, log)
    end, decks = match.play.state.position(), [player.deck for player in setup.players]
    if isinstance(match.play, BoardlessPlay):
        decks = seen.decks  # Only the rules could say whether the others were in the open.
    elif decks != seen.decks and match.play.showing().views[None] != end:
        message = "a replay file holds both hidden decks, so only an operator can have this one"
        raise Refusal(Code.FORBIDDEN, message)
    recorded = Replay(
        rules=game.rules,
        options=setup.options,
        players=seen.players,
        decks=decks,
        seed=bytes.fromhex(setup.seed),
        moves=[move.move for move in match.moves],
        notes={note.turn: note.text for note in seen.notes},
        result=log.ending.standing_result,
        end=end,
    )
    return dump_replay(recorded)


def write_replays(
    engine: Engine, filters: Filters, folder: Path, limit: int | None = None
) -> tuple[int, int]:
    """With their decks. Returns how many it wrote, and how many had been pruned."""
    folder.mkdir(parents=True, exist_ok=True)
    games: dict[str, Game | RetiredRules] = {}
    written = pruned = 0
    for seen, log in islice(_logs(engine, filters), limit):
        if log.pruned:
            pruned += 1
            continue
        if seen.rules not in games:
            with engine.connect() as db:
                games[seen.rules] = rules_for_reading(rules_store.document(db, seen.rules))
        text = replay_file(games[seen.rules], log, seen)
        (folder / f"{'-'.join(seen.players)}-{seen.id}.json").write_text(text, "utf-8")
        written += 1
    return written, pruned


def _logs(engine: Engine, filters: Filters) -> Iterator[tuple[MatchDetail, MatchLog]]:
    before = None
    while True:
        with engine.connect() as db:
            finishes = search.newest(db, filters, before, PAGE)
            found = match_queries.details(db, finishes, Reader(is_operator=True), with_moves=True)
            page = [(seen, log) for seen in found if (log := match_store.load(db, seen.id))]
        if not page:
            return
        yield from page
        before = finishes[-1]
