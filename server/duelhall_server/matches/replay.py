"""Rebuilds a match from its log."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from duelhall_games import Game
from duelhall_games.registry import RetiredRules
from duelhall_protocol import Code, DuelhallError, Refusal
from duelhall_server.matches.boardless import BoardlessPlay
from duelhall_server.matches.log import ABORTED, MatchLog
from duelhall_server.matches.match import Match


class BrokenLogError(DuelhallError):
    """A stored move cannot be replayed."""


def replay(game: Game | RetiredRules, log: MatchLog) -> Match:
    """Return the match after its last stored move, with its clocks stopped."""
    match = deque(replay_each_turn(game, log), maxlen=1)[0]
    match.states(0)  # If the rules crash on this state, they do so here.
    return match


def replay_each_turn(game: Game | RetiredRules, log: MatchLog) -> Iterator[Match]:
    """Yield the match at each turn. The last has the ending, if there is one.

    Under retired rules it has boards only if the installed engine plays it as it was played.
    """
    if log.pruned:
        message = f"the moves of match {log.setup.id} have been pruned; the history has its result"
        raise Refusal(Code.NOT_FOUND, message)
    if isinstance(game, Game):
        return _apply_moves(Match.deal(game, log.setup), log)
    if game.successor and _plays_the_same(game.successor, log):
        return replay_each_turn(game.successor, log)
    return _apply_moves(Match.from_play(log.setup, BoardlessPlay(log.moves)), log)


def _plays_the_same(game: Game, log: MatchLog) -> bool:
    if not (log.ending and log.ending.checksum):
        return False
    try:
        return replay(game, log).checksum() == log.ending.checksum
    except Exception:  # It may fail in any way on a match that it was not written for.
        return False


def _apply_moves(start: Match, log: MatchLog) -> Iterator[Match]:
    match = replace(start, epoch=log.epoch)
    for move in log.moves:
        try:
            if (move.turn, move.seat) != (match.turn, match.to_move):
                raise BrokenLogError("it is out of turn")
            following = match.with_move(match.play.after(move.move), move)
        except Exception as problem:
            if log.ending and log.ending.result == ABORTED:
                break  # This may be why it was aborted. Its players still need a last state.
            raise BrokenLogError(f"move {move.turn} does not replay: {problem}") from problem
        yield match
        match = following
    yield match.with_ending(log.ending) if log.ending else match
