"""Measures the built-in bots with three seats, and in games whose seats move at once.

Every figure is repeatable, because the searches have a budget of nodes. Any arguments name the
parts to run. It exits with status 1 if a part misses its target.
"""

import sys
from collections.abc import Callable

from benchmarks.reporting import SEED
from duelhall import Bot, Turn
from duelhall_bots import Minimax
from duelhall_lab import Report, duel
from duelhall_lab.play.bots import Source
from duelhall_protocol.scoring import wilson_interval

_RPS = "rock-paper-scissors"
_FIRST_PLACES_TARGET = 0.6

# A node of Goofspiel is plain Python, and takes as long as about a hundred of Token Battle.
_NODES = {"goofspiel": 500, "token-battle": 20_000, _RPS: 30}


class Biased(Bot):
    """Throws rock half of the time, and paper and scissors a quarter each."""

    def choose(self, turn: Turn) -> str:
        return turn.rng.choice(["rock", "rock", "paper", "scissors"])


class Cyclic(Bot):
    """Repeats a cycle of three to seven throws, which it draws for each match."""

    def choose(self, turn: Turn) -> str:
        if not turn.memory:
            cycle = turn.legal + turn.rng.choices(turn.legal, k=turn.rng.randrange(5))
            turn.memory["cycle"] = turn.rng.sample(cycle, len(cycle))
        throws: list[str] = turn.memory["cycle"]
        return throws[turn.turn % len(throws)]


class MaxN(Minimax):
    paranoid = False


def _duel(game: str, games: int, *bots: Source) -> Report:
    report = duel(game, *bots, games=games, nodes=_NODES[game], seed=SEED)
    if any(report.faults):
        sys.exit(f"in {game}, the faults of {', '.join(report.bots)} were {report.faults}")
    return report


def _print(report: Report, what: str, share: float, interval: tuple[float, float]) -> None:
    first, *rivals = report.bots
    print(
        f"{report.terms.game.id}, {first} against {' and '.join(rivals)}: {share:.1%} of the "
        f"{what} ({interval[0]:.1%} to {interval[1]:.1%}) in {report.games} games",
        flush=True,
    )


def points(game: str, games: int, *bots: Source) -> float:
    """Print the first bot's share of the points, and return the low end of its interval."""
    report = _duel(game, games, *bots)
    _print(report, "points", report.score, report.interval)
    return report.interval[0]


def first_places(game: str, games: int, *bots: Source) -> float:
    """Print how often the first bot came first alone, and return the low end of the interval."""
    report = _duel(game, games, *bots)
    interval = wilson_interval(report.wins[0], games)
    _print(report, "first places", report.wins[0] / games, interval)
    return interval[0]


def mcts_comes_first() -> bool:
    games = ("goofspiel", "token-battle")
    lows = [first_places(game, 120, "mcts", "random", "random") for game in games]
    return min(lows) >= _FIRST_PLACES_TARGET


def pattern_wins() -> bool:
    return min(points(_RPS, 100, "pattern", rival) for rival in (Biased, Cyclic)) > 0.5


def nothing_beats_equilibrium() -> bool:
    rivals: list[Source] = ["pattern", Biased, Cyclic, "mcts"]
    return max(points(_RPS, 100, rival, "equilibrium") for rival in rivals) <= 0.5


def compare_searches() -> None:
    points("token-battle", 60, "minimax", MaxN, MaxN)
    points("token-battle", 60, MaxN, "minimax", "minimax")


def compare_in_goofspiel() -> None:
    points("goofspiel", 60, "equilibrium", "mcts")
    first_places("goofspiel", 60, "equilibrium", "random", "random")


_PARTS: dict[str, Callable[[], bool | None]] = {
    "mcts": mcts_comes_first,
    "pattern": pattern_wins,
    "equilibrium": nothing_beats_equilibrium,
    "searches": compare_searches,
    "goofspiel": compare_in_goofspiel,
}


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(_PARTS):
        sys.exit(f"there is no part {min(unknown)}; choose from: {', '.join(_PARTS)}")
    if missed := [name for name in sys.argv[1:] or _PARTS if _PARTS[name]() is False]:
        sys.exit(f"missed the target: {', '.join(missed)}")
