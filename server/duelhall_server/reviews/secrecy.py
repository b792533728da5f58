"""Works out how much of each judged move a spectator may be shown.

The page of a finished match still shows each reader their own view of it. So only the mover may
learn the name of a move that could tell a secret, such as a card that was in the hand.
"""

from collections import defaultdict
from itertools import islice

from pydantic import BaseModel

from duelhall_games import FastChance, Game, GameError
from duelhall_games.play import Play
from duelhall_server.matches.log import MatchLog
from duelhall_server.matches.replay import moves_seen_by, replay_each_turn
from duelhall_server.reviews.judge import Estimate, Estimates

_SAMPLES = 32


class StoredEstimate(Estimate):
    """An estimate, with what readers other than the mover may know of it."""

    public_move: str | None
    public_best: str | None


class StoredReview(BaseModel):
    turns: list[StoredEstimate]
    calibrated: bool


def with_public_moves(game: Game, log: MatchLog, estimates: Estimates) -> StoredReview:
    seen = {(move.turn, move.seat): shown for move, shown in moves_seen_by(game, log, None)}
    by_turn = defaultdict(list)
    for estimate in estimates.turns:
        by_turn[estimate.turn].append(estimate)
    stored = []
    for match in replay_each_turn(game, log):
        assert isinstance(match.play, Play)
        for each in by_turn[match.turn]:
            move = seen.get((each.turn, each.seat))
            is_known = move == each.move and (
                each.best == move or _is_public_choice(match.play, each.seat, each.best)
            )
            best = each.best if is_known else None
            stored.append(StoredEstimate(**vars(each), public_move=move, public_best=best))
    return StoredReview(turns=stored, calibrated=estimates.calibrated)


def _is_public_choice(play: Play, seat: int, move: str) -> bool:
    """Return whether a spectator could know that the seat had this move, and would see it made.

    The seat's legal moves must be the same however the hidden part of the position is drawn. That
    holds for a stack and a cell in Token Battle, and not for a card in Arcomage.
    """
    game, view = play.game, play.view(None)
    if game.view_move(move, seat, None, play.state.position(), play.options) != move:
        return False
    if view == play.view(seat):
        return True
    try:
        samples = game.samples(view, play.seen, play.options, FastChance(play.turn))
        legal = next(samples).legal_for(seat)
        is_fixed = all(sample.legal_for(seat) == legal for sample in islice(samples, _SAMPLES))
    except GameError:  # Some games can be sampled only from the mover's view.
        return False
    return is_fixed and move in legal
