"""A duel's running totals."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

from duelhall_games import Json
from duelhall_lab.duels.played import Played
from duelhall_lab.duels.terms import Terms
from duelhall_lab.stats import pair_scores
from duelhall_lab.stats.sprt import Sprt
from duelhall_protocol import DuelhallError
from duelhall_protocol.scoring import points_by_rank


class Report:
    """The results of a duel so far. Lists are by bot, in the order named."""

    def __init__(
        self,
        terms: Terms,
        bots: Sequence[str],
        sprt: Sprt | None = None,
        digests: Sequence[str | None] = (),
    ) -> None:
        self.terms = terms
        self.bots = list(bots)
        self.digests = list(digests) or [None for _ in bots]
        """The SHA-256 of each bot that is a folder, a zip or a program, and None for any other."""

        self.sprt = sprt
        self.verdict: Literal["H0", "H1"] | None = None
        self.ranks = [[0] * len(bots) for _ in bots]
        """How often each bot took rank 1, rank 2 and so on, alone or shared."""

        self.faults = [0] * len(bots)
        """The games that each bot lost to an exception, an illegal move, a crash or a timeout."""

        self._endings: Counter[tuple[int, str, int | None]] = Counter()
        # Points are counted in whole units, so that they add up exactly.
        self._units_per_game = 2 * (len(bots) - 1)
        self._units, self._units_in_deal = [0] * len(bots), [0] * len(bots)
        self._deals: list[Counter[int]] = [Counter() for _ in bots]
        """For each bot, the number of complete deals from which it took so many units."""
        self._moves = [0] * len(bots)
        self._seconds, self._slowest = [0.0] * len(bots), [0.0] * len(bots)

    def add(self, played: Played) -> None:
        """Count one more game. Games must come in the order of their numbers."""
        sides = played.sides
        self._endings[sides.index(0), played.result.reason, played.winning_side] += 1
        for seat, (side, seconds) in enumerate(zip(sides, played.seconds, strict=True)):
            units = round(self._units_per_game * points_by_rank(seat, played.ranks))
            self._units[side] += units
            self._units_in_deal[side] += units
            self.ranks[side][played.ranks[seat] - 1] += 1
            self.faults[side] += any(fault.loses for fault in played.faults[seat])
            self._moves[side] += len(seconds)
            self._seconds[side] += sum(seconds)
            self._slowest[side] = max([self._slowest[side], *seconds])
        if (played.number + 1) % len(sides) == 0:
            for deals, units in zip(self._deals, self._units_in_deal, strict=True):
                deals[units] += 1
            self._units_in_deal = [0] * len(sides)
            self.verdict = self.sprt.verdict(self.pairs) if self.sprt else None

    @property
    def games(self) -> int:
        return self._endings.total()

    @property
    def wins(self) -> list[int]:
        return [self._count(side) for side in range(len(self.bots))]

    @property
    def draws(self) -> int:
        """The games in which no bot came first alone."""
        return self._count(None)

    @property
    def deals(self) -> int:
        """The number of deals that every bot has played from every seat."""
        return self._deals[0].total()

    @property
    def points(self) -> list[float]:
        """Each bot's mean points: the share of rivals that it beat, with a half for an equal."""
        possible = self._units_per_game * self.games
        return [units / possible if possible else 0.5 for units in self._units]

    @property
    def intervals(self) -> list[tuple[float, float]]:
        """95% bounds on each bot's mean points, from the complete deals."""
        possible = self._units_per_game * len(self.bots)
        return [
            pair_scores.mean_interval({units / possible: count for units, count in deals.items()})
            for deals in self._deals
        ]

    @property
    def score(self) -> float:
        """The first bot's mean points. With two bots, a win is 1 and a draw is a half."""
        return self.points[0]

    @property
    def interval(self) -> tuple[float, float]:
        """95% bounds on the score, from the complete deals."""
        return self.intervals[0]

    @property
    def pairs(self) -> list[int]:
        """How often the first of two bots took 0, 1/2, 1, 1 1/2 and 2 points from a deal."""
        self._require_two_bots("pairs of games")
        return [self._deals[0][units] for units in range(5)]

    @property
    def elo(self) -> float:
        """The rating difference of two bots that the score implies. A sweep makes it infinite."""
        self._require_two_bots("a rating difference")
        return pair_scores.elo(self.score)

    def as_json(self) -> Json:
        """Return the report as `duelhall duel --json` prints it."""
        terms = self.terms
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
            "ranks": self.ranks,
            "points": self.points,
            "points_intervals": [list(bounds) for bounds in self.intervals],
            "score": self.score,
            "score_interval": list(self.interval),
            **self._pairs_json(),
            "by_seat": [self._outcomes(seat=seat) for seat in range(len(self.bots))],
            "by_reason": {reason: self._outcomes(reason=reason) for reason in reasons},
            "faults": self.faults,
            "sprt": self.sprt and self._sprt_json(self.sprt),
            "timing": [self._timing(side) for side in range(len(self.bots))],
        }

    def _count(self, winner: int | None, seat: int | None = None, reason: str | None = None) -> int:
        """Count the games that this side won, by the first bot's seat or by reason if given."""
        return sum(
            count
            for (its_seat, its_reason, its_winner), count in self._endings.items()
            if its_winner == winner and seat in (None, its_seat) and reason in (None, its_reason)
        )

    def _outcomes(self, seat: int | None = None, reason: str | None = None) -> Json:
        wins = [self._count(side, seat, reason) for side in range(len(self.bots))]
        return {"wins": wins, "draws": self._count(None, seat, reason)}

    def _pairs_json(self) -> Json:
        if len(self.bots) > 2:
            return dict.fromkeys(["pairs", "elo", "elo_interval"])
        return {
            "pairs": self.pairs,
            "elo": _finite_or_none(self.elo),
            "elo_interval": [_finite_or_none(pair_scores.elo(bound)) for bound in self.interval],
        }

    def _require_two_bots(self, figure: str) -> None:
        if len(self.bots) > 2:
            raise DuelhallError(f"only a duel of two bots has {figure}; use `points` or `ranks`")

    def _sprt_json(self, sprt: Sprt) -> Json:
        progress = {"llr": sprt.llr(self.pairs), "limits": list(sprt.limits)}
        return {**asdict(sprt), **progress, "verdict": self.verdict}

    def _timing(self, side: int) -> Json:
        mean = self._seconds[side] / max(self._moves[side], 1)
        return {"mean_ms": round(1000 * mean, 3), "worst_ms": round(1000 * self._slowest[side], 3)}


def _finite_or_none(number: float) -> float | None:
    """Return None in place of an infinity, which JSON cannot hold."""
    return number if math.isfinite(number) else None
