"""What a run of `lab tune` has played and decided so far, and what it plays next."""

from itertools import takewhile
from typing import ClassVar, Literal, NamedTuple, Self

from duelhall_lab.execution.checkpoints import RunState
from duelhall_lab.tune.counts import Counts
from duelhall_lab.tune.families import Setting, TunablePool
from duelhall_lab.tune.model import Round, StrengthModel
from duelhall_lab.tune.planner import Band, Planner

_EARLY_ROUNDS = 3
"""After the first check, so many rounds are an eighth of a check long. Later ones are a quarter."""

_WORTH_A_CHECK = 0.4
"""The chance of passing from which the next round is a check."""

_NOT_REACHED = "the games ran out before a change was found for it"
_UNLUCKY = "all the rounds together put it within the band, and more --check-games may too"


class Goal(NamedTuple):
    band: Band
    check_games: int
    """The games of a round that can end the run."""

    max_games: int
    """The most games of all rounds together."""


class TuneState(RunState, frozen=True):
    OUTPUT_FILES: ClassVar = ("report.html", "pool.csv", "cards.csv")

    rounds: list[Round]
    """Each is played with a seed of its own. Until there is an `ending`, the last is under way."""

    round_games: int
    """The games that the last round is to have."""

    ending: Literal["balanced", "stuck", "out of games"] | None = None
    reasons: dict[int, str] = {}  # noqa: RUF012
    """Why each card that is outside the band at the end is so."""

    strong_bot: str = ""
    second_opinion: Counts
    """The stronger bot's games against itself, with the final pool."""

    duel_points: list[float] = []  # noqa: RUF012
    """What the stronger bot scored in each game against the one that tuned."""

    @classmethod
    def start(cls, pool: TunablePool, goal: Goal) -> Self:
        """Begin with a check, which leaves a balanced pool as it is."""
        empty = Counts.of(len(pool.ids))
        rounds = [Round(pool.start, empty)]
        return cls(rounds=rounds, round_games=goal.check_games, second_opinion=empty)

    @property
    def settings(self) -> list[Setting]:
        return self.rounds[-1].settings

    @property
    def whole_rounds(self) -> list[Round]:
        return self.rounds if self.ending else self.rounds[:-1]

    def with_games(self, counts: Counts) -> Self:
        """Return this state with more games of the last round."""
        last = Round(self.settings, self.rounds[-1].counts + counts)
        update = {"rounds": [*self.rounds[:-1], last], "done": self.done + counts.games}
        return self.model_copy(update=update)

    def with_strong_bot(self, name: str) -> Self:
        """Return this state for a check by this bot, without the games of any other."""
        if name == self.strong_bot:
            return self
        done = sum(each.counts.games for each in self.rounds)
        empty = Counts.of(len(self.settings))
        update = {"strong_bot": name, "second_opinion": empty, "duel_points": [], "done": done}
        return self.model_copy(update=update)

    def with_second_opinion(self, counts: Counts) -> Self:
        update = {"second_opinion": self.second_opinion + counts, "done": self.done + counts.games}
        return self.model_copy(update=update)

    def with_duel_games(self, points: list[float]) -> Self:
        update = {"duel_points": self.duel_points + points, "done": self.done + len(points)}
        return self.model_copy(update=update)

    def after_round(self, pool: TunablePool, goal: Goal) -> Self:
        """Return this state with an ending, or with the next round begun."""
        counts = since_last_change(self.rounds)
        was_check = self.rounds[-1].counts.games == goal.check_games
        outside = [card for card, rate in enumerate(counts.rates()) if not goal.band.holds(rate)]
        if was_check and not outside:
            return self.model_copy(update={"ending": "balanced"})
        planner = Planner(pool, StrengthModel(pool, self.rounds), self.settings, goal.band)
        settings, stuck = planner.plan()
        # A stuck card that the earlier games put within the band may only have been unlucky.
        hopeless = {card: reason for card, reason in stuck.items() if card in planner.outside}
        hopeless |= {card: "no player has held it" for card in outside if not counts.held[card]}
        is_stuck = was_check and hopeless.keys() >= set(outside)
        played = sum(each.counts.games for each in self.rounds)
        if is_stuck or played + goal.check_games > goal.max_games:
            reasons = {
                card: hopeless.get(card, _NOT_REACHED if card in planner.outside else _UNLUCKY)
                for card in outside
            }
            ending = "stuck" if is_stuck else "out of games"
            return self.model_copy(update={"ending": ending, "reasons": reasons})

        games = max(1, goal.check_games // (8 if len(self.rounds) <= _EARLY_ROUNDS else 4))
        unchanged = sum(each.counts.games for each in self.rounds if each.settings == settings)
        is_settled = settings == self.settings and (
            planner.chance_of_passing(goal.check_games, hopeless) >= _WORTH_A_CHECK
            or unchanged >= goal.check_games / 2
        )
        if is_settled or played + games + goal.check_games > goal.max_games:
            games = goal.check_games
        empty = Counts.of(len(pool.ids))
        rounds = [*self.rounds, Round(settings, empty)]
        return type(self)(done=played, rounds=rounds, round_games=games, second_opinion=empty)


def since_last_change(rounds: list[Round]) -> Counts:
    """Add up the last rounds that have one pool. Their games chose none of its numbers."""
    same = takewhile(lambda each: each.settings == rounds[-1].settings, reversed(rounds[:-1]))
    return sum((each.counts for each in same), rounds[-1].counts)
