"""A duel's running totals."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

from duelhall_games import Json
from duelhall_lab.duels.played import Played, swap
from duelhall_lab.duels.terms import Terms
from duelhall_lab.stats import pair_scores
from duelhall_lab.stats.sprt import Sprt
from duelhall_protocol.scoring import points_for


class Report:
    """The results of a duel so far. Lists of two are by bot, in the order named."""

    def __init__(
        self,
        terms: Terms,
        bots: Sequence[str],
        sprt: Sprt | None = None,
        digests: Sequence[str | None] = (None, None),
    ) -> None:
        self.terms = terms
        self.bots = list(bots)
        self.digests = list(digests)
        """The SHA-256 of each bot that is a folder, a zip or a program, and None for any other."""

        self.sprt = sprt
        self.verdict: Literal["H0", "H1"] | None = None
        self.pairs = [0] * 5
        """How often the first bot took 0, 1/2, 1, 1 1/2 and 2 points from a pair."""

        self.faults = [0, 0]
        """The games that each bot lost to an exception, an illegal move, a crash or a timeout."""

        self._endings: Counter[tuple[int, str, int | None]] = Counter()
        self._previous_half_points = 0
        self._moves, self._seconds, self._slowest = [0, 0], [0.0, 0.0], [0.0, 0.0]

    def add(self, played: Played) -> None:
        """Count one more game. Games must come in the order of their numbers."""
        side = played.winning_side
        self._endings[swap(played.number, 0), played.result.reason, side] += 1
        half_points = int(2 * points_for(0, side))
        if played.number % 2:
            self.pairs[self._previous_half_points + half_points] += 1
            self.verdict = self.sprt.verdict(self.pairs) if self.sprt else None
        self._previous_half_points = half_points
        for seat, seconds in enumerate(played.seconds):
            side = swap(played.number, seat)
            self.faults[side] += any(fault.loses for fault in played.faults[seat])
            self._moves[side] += len(seconds)
            self._seconds[side] += sum(seconds)
            self._slowest[side] = max([self._slowest[side], *seconds])

    @property
    def games(self) -> int:
        return self._endings.total()

    @property
    def wins(self) -> list[int]:
        return [self._count(0), self._count(1)]

    @property
    def draws(self) -> int:
        return self._count(None)

    @property
    def score(self) -> float:
        """The first bot's share of the points, where a draw is a half."""
        return (self.wins[0] + self.draws / 2) / self.games if self.games else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        """95% bounds on the score, from the complete pairs."""
        return pair_scores.score_interval(self.pairs)

    @property
    def elo(self) -> float:
        """The rating difference that the score implies. It is infinite for a clean sweep."""
        return pair_scores.elo(self.score)

    def as_json(self) -> Json:
        """Return the report as `duelhall duel --json` prints it."""
        terms, interval = self.terms, self.interval
        reasons = sorted({reason for _, reason, _ in self._endings})
        return {
            "game": terms.game.id,
            "options": terms.options,
            "rules": terms.game.rules_hash,
            "bots": self.bots,
            "digests": self.digests,
            "seed": terms.seed,
            "nodes": terms.nodes,
            "move_ms": terms.move_ms,
            "decks": list(terms.decks) if terms.game.decks else None,
            "opening": terms.opening_moves,
            "games": self.games,
            **self._outcomes(),
            "pairs": self.pairs,
            "score": self.score,
            "score_interval": list(interval),
            "elo": _finite_or_none(self.elo),
            "elo_interval": [_finite_or_none(pair_scores.elo(bound)) for bound in interval],
            "by_seat": [self._outcomes(seat=seat) for seat in range(2)],
            "by_reason": {reason: self._outcomes(reason=reason) for reason in reasons},
            "faults": self.faults,
            "sprt": self.sprt and self._sprt_json(self.sprt),
            "timing": [self._timing(side) for side in range(2)],
        }

    def _count(self, winner: int | None, seat: int | None = None, reason: str | None = None) -> int:
        """Count the games that this side won, by the first bot's seat or by reason if given."""
        return sum(
            count
            for (its_seat, its_reason, its_winner), count in self._endings.items()
            if its_winner == winner and seat in (None, its_seat) and reason in (None, its_reason)
        )

    def _outcomes(self, seat: int | None = None, reason: str | None = None) -> Json:
        first, second, draws = (self._count(winner, seat, reason) for winner in (0, 1, None))
        return {"wins": [first, second], "draws": draws}

    def _sprt_json(self, sprt: Sprt) -> Json:
        progress = {"llr": sprt.llr(self.pairs), "limits": list(sprt.limits)}
        return {**asdict(sprt), **progress, "verdict": self.verdict}

    def _timing(self, side: int) -> Json:
        mean = self._seconds[side] / max(self._moves[side], 1)
        return {"mean_ms": round(1000 * mean, 3), "worst_ms": round(1000 * self._slowest[side], 3)}


def _finite_or_none(number: float) -> float | None:
    """Return None in place of an infinity, which JSON cannot hold."""
    return number if math.isfinite(number) else None
