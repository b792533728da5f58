"""Reviews every move of a game, and tells luck apart from error."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from duelhall_games import Game, Json, Replay, Unsupported
from duelhall_games.play import DEPARTURES, Play
from duelhall_lab.review.calibration import Calibration, calibration_for
from duelhall_lab.review.decision import Decision
from duelhall_lab.review.judgement import Judgement, Verdict, judge
from duelhall_protocol.scoring import points_by_rank

# A longer game shares the budget of this many moves, so that no review takes long.
_FULL_EFFORT_MOVES = 100
_DIGITS = 3


class ReviewedMove(NamedTuple):
    """One move of a review. A chance is of winning, with a draw as half a win.

    With more than two seats it is the share of the rivals that the seat can expect to beat.
    """

    entry: int
    """Its index in the replay's moves."""

    turn: int
    """The number of steps before it."""

    seat: int
    move: str
    best: str
    """The best move, which is `move` unless that has a loss. It may name a hidden card."""

    chance: float
    """The mover's chance before the move, by what it could see."""

    chances: list[float]
    """Every seat's chance, for a graph. Where cards are hidden it pools what the players knew."""

    loss: float
    """The chance that the choice gave away."""

    luck: float
    """The change in the mover's chance up to its next move that no player's loss explains.

    It is 0 where nothing was hidden, guessed or drawn.
    """

    verdict: Verdict | None
    note: str | None


class Review(NamedTuple):
    turns: list[ReviewedMove]
    is_calibrated: bool
    """Whether the chances were fitted to the results of this game with this many seats."""

    def as_json(self) -> Json:
        return {"turns": [each._asdict() for each in self.turns], "calibrated": self.is_calibrated}


class _JudgedMove(NamedTuple):
    entry: int
    seat: int
    before: Play
    judgement: Judgement


def review(
    replay: Replay,
    game: Game,
    on_progress: Callable[[int, int], object] | None = None,
    *,
    effort: float = 1.0,
) -> Review:
    """Review a game, finished or not. `game` is `game_from_rules(replay.rules)`.

    `on_progress` is told after each move how many are done, and of how many. `effort` multiplies
    the searches' budgets. Raises `Unsupported` if the game cannot be searched or has one player,
    and another `GameError` if the replay is faulty.
    """
    if not game.can_sample:
        raise Unsupported(f"{game.id} cannot be reviewed, as it has no `sample`")
    if len(replay.players) < 2:
        raise Unsupported("a game of one player cannot be reviewed, as it has no rival to beat")
    plays = replay.plays(game)
    calibration = calibration_for(game.id) if len(replay.players) == 2 else None
    entries = [entry for entry, move in enumerate(replay.moves) if move not in DEPARTURES]
    effort *= _FULL_EFFORT_MOVES / max(len(entries), _FULL_EFFORT_MOVES)
    judged = []
    for entry in entries:
        play = plays[entry]
        seat = replay.seats[entry] if replay.seats else play.movers[0]
        decision, move = Decision.in_play(play, seat), replay.moves[entry]
        if replay.start:  # It may be one that play cannot reach, and that no sample fits.
            game.check_view(decision.view, decision.seen)
        judgement = judge(decision, move, calibration or Calibration(), effort)
        judged.append(_JudgedMove(entry, seat, play, judgement))
        if on_progress:
            on_progress(len(judged), len(entries))
    return Review(_reviewed_moves(replay, judged, plays[-1]), calibration is not None)


def _reviewed_moves(replay: Replay, judged: list[_JudgedMove], end: Play) -> list[ReviewedMove]:
    turns, own_chances = [], [0.5] * end.seat_count
    for place, (entry, seat, before, judgement) in enumerate(judged):
        own_chances[seat] = judgement.chance
        chances = _graph_chances(own_chances, judged[place])
        turns.append(
            ReviewedMove(
                entry=entry,
                turn=before.turn,
                seat=seat,
                move=replay.moves[entry],
                best=judgement.best,
                chance=round(judgement.chance, _DIGITS),
                chances=[round(chance, _DIGITS) for chance in chances],
                loss=round(judgement.loss, _DIGITS),
                luck=round(_luck(judged, place, end), _DIGITS) + 0.0,  # Never -0.
                verdict=judgement.verdict,
                note=replay.notes.get(entry),
            )
        )
        gift = judgement.loss / (end.seat_count - 1)
        own_chances = [min(1.0, chance + gift) for chance in own_chances]
        own_chances[seat] = judgement.chance - judgement.loss
    return turns


def _graph_chances(own_chances: list[float], move: _JudgedMove) -> list[float]:
    """Return each seat's chance before a move, given what each last thought of its own.

    Two players who see different hands disagree, so a graph of the movers' chances would zigzag.
    """
    count = len(own_chances)
    if count > 2:
        points = {each.seat: (count - each.rank) / (count - 1) for each in move.before.out}
        return [points.get(seat, chance) for seat, chance in enumerate(own_chances)]
    chance = own_chances[move.seat]
    if not move.judgement.is_open and len(move.before.state.movers()) == 1:
        chance = (chance + 1 - own_chances[1 - move.seat]) / 2
    return [1 - chance, chance] if move.seat else [chance, 1 - chance]


def _luck(judged: Sequence[_JudgedMove], place: int, end: Play) -> float:
    """Return the luck between a move and its player's next one, or the end of the game."""
    own = judged[place]
    later = (n for n in range(place + 1, len(judged)) if judged[n].seat == own.seat)
    if (next_place := next(later, len(judged))) < len(judged):
        after, chance = judged[next_place].before, judged[next_place].judgement.chance
    elif end.state.result:
        after, chance = end, points_by_rank(own.seat, end.ranks)
    else:  # A resignation or an agreement is nobody's luck.
        return 0.0
    # Rivals who moved in the same step may come earlier in the log.
    nearby = judged[max(0, place - end.seat_count) : next_place]
    between = [each for each in nearby if own.before.turn <= each.before.turn < after.turn]
    is_open = all(each.judgement.is_open for each in between)
    if (is_open and after.draws == own.before.draws) or after.out != own.before.out:
        return 0.0
    gifts = sum(each.judgement.loss for each in between if each.seat != own.seat)
    rivals = end.seat_count - len(after.out) - 1
    return chance - min(1.0, own.judgement.chance - own.judgement.loss + gifts / rivals)
