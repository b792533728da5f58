"""What a run of `lab balance` has counted so far."""

from typing import ClassVar

from duelhall_games import Game, Json, Ratios
from duelhall_lab.balance.cards import card_ids
from duelhall_lab.balance.tally import Tally
from duelhall_lab.execution.checkpoints import RunState

BATCH_GAMES = 100
"""The games in one job, and so between two points of the timeline."""

_MAX_TIMELINE_POINTS = 200


class BalanceState(RunState, frozen=True):
    OUTPUT_FILES: ClassVar = (
        "report.html",
        "cards.csv",
        "pairs.csv",
        "against.csv",
        "pool.csv",
        "ratios.json",
    )

    rules: Json
    tallies: list[Tally]
    """One for each bot. The report's tables are the first one's."""

    timeline: dict[int, list[float]] = {}  # noqa: RUF012
    """Each card's moving average, by the number of games."""

    guide: Ratios | None = None
    """The ratios from which synergy decks are being drawn."""

    @classmethod
    def empty(cls, game: Game, bots: int) -> "BalanceState":
        return cls(rules=game.rules, tallies=[Tally.of(len(card_ids(game)))] * bots)

    def followed_by(self, tallies: list[Tally]) -> "BalanceState":
        """Return this state with each bot's next games added."""
        joined = [old.followed_by(new) for old, new in zip(self.tallies, tallies, strict=True)]
        done, step = joined[0].played, BATCH_GAMES
        while done > step * _MAX_TIMELINE_POINTS:
            step *= 2
        timeline = {games: point for games, point in self.timeline.items() if games % step == 0}
        timeline[done] = joined[0].averages().diagonal().round(4).tolist()
        return self.model_copy(update={"done": done, "tallies": joined, "timeline": timeline})

    def ratios(self, game: Game, *, moving: bool = False) -> Ratios:
        return self.tallies[0].ratios(game.rules_hash, card_ids(game), moving=moving)
