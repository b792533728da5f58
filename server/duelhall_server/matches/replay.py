"""Rebuilds a match from its log."""

from collections import deque
from collections.abc import Iterator

from msgspec import convert
from msgspec.structs import replace

from duelhall_games import Game
from duelhall_games.play import Play
from duelhall_games.registry import RetiredRules
from duelhall_protocol import Code, DuelhallError, Refusal
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.draw_offers import DrawOffers
from duelhall_server.matches.log import ABORTED, MatchLog, Move
from duelhall_server.matches.match import Match


class BrokenLogError(DuelhallError):
    """A stored move cannot be replayed."""


def replay(game: Game | RetiredRules, log: MatchLog) -> Match:
    """Return the match after its last stored move, with its clocks stopped."""
    match = deque(replay_each_turn(game, log), maxlen=1)[0]
    match.states(0)  # If the rules crash on this state, they do so here.
    return match


def replay_each_turn(game: Game | RetiredRules, log: MatchLog) -> Iterator[Match]:
    """Yield the match as each turn began, but the last as it stands, with its ending if any.

    Under retired rules it has boards only if the installed engine plays it as it was played.
    """
    if log.pruned:
        message = f"the moves of match {log.setup.id} have been pruned; the history has its result"
        raise Refusal(Code.NOT_FOUND, message)
    if isinstance(game, Game):
        return _apply_moves(Match.deal(game, log.setup), log)
    if game.successor and _plays_the_same(game.successor, log):
        return replay_each_turn(game.successor, log)
    return _apply_moves(Match.from_play(log.setup, BoardlessPlay(log)), log)


def moves_seen_by(
    game: Game | RetiredRules, log: MatchLog, seat: int | None
) -> list[tuple[Move, str | None]]:
    """Return the entries that a seat may know of while a match runs, with what it learns of each.

    That is None for a secret move. Others' moves that wait for the rest of their step are left
    out. A spectator's seat is None.
    """
    seen: list[tuple[Move, str | None]] = []
    done = 0
    for match in replay_each_turn(game, log):
        play, entries, done = match.play, match.moves[done:], len(match.moves)
        for entry in entries:
            if entry.seat == seat or entry.is_departure:
                seen.append((entry, entry.move))
            elif entry.turn < match.turn:
                seen.append((entry, _view_move(play, entry, seat)))
    return seen


def _view_move(play: Play | BoardlessPlay, entry: Move, seat: int | None) -> str | None:
    if isinstance(play, BoardlessPlay):
        return None
    return play.game.view_move(entry.move, entry.seat, seat, play.state.position(), play.options)


def _plays_the_same(game: Game, log: MatchLog) -> bool:
    if not (log.ending and log.ending.checksum):
        return False
    try:
        return replay(game, log).checksum() == log.ending.checksum
    except Exception:  # It may fail in any way on a match that it was not written for.
        return False


def _apply_moves(start: Match, log: MatchLog) -> Iterator[Match]:
    match = turn_start = replace(start, epoch=log.epoch)
    for number, move in enumerate(log.moves):
        try:
            if move.turn != match.turn:
                raise BrokenLogError("it is out of turn")
            match = match.with_move(match.play.after_logged(move.move, move.seat), move)
        except Exception as problem:
            if log.ending and log.ending.result == ABORTED:
                break  # This may be why it was aborted. Its players still need a last state.
            raise BrokenLogError(f"move {number} does not replay: {problem}") from problem
        if match.turn != move.turn:
            yield turn_start
            turn_start = match
    if log.draw_offers:
        match = replace(match, draw_offers=convert(log.draw_offers, DrawOffers))
    yield match.with_ending(log.ending) if log.ending else match
