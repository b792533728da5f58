"""How long a program may take, which is the same in every language."""

import math

from duelhall.positions import Position

LOAD_TIMEOUT_S = 20.0
"""The most time that a program has until it begins to read its input."""

WARM_UP_S = 1.0
"""The extra time for the first move, in which a runtime loads and compiles code."""

RESERVE_S = 1.0
"""By how much all the moves of a match together may overrun their budgets."""

UNTIMED_TIMEOUT_S = 10.0

_NODES_PER_TIMEOUT_S = 2000

# A move is given up before the server's clock would end the match, so that it is the bot's loss.
_MAX_SHARE_OF_CLOCK = 0.8
_MAX_LOAD_SHARE_OF_CLOCK = 1 / 3


class Allowance:
    """The time that one program has left in one match. `timeout_s` replaces the reserve."""

    def __init__(self, timeout_s: float | None) -> None:
        self._timeout_s = timeout_s
        self._reserve_s = RESERVE_S
        self._warm_up_s = WARM_UP_S
        self.loaded_s = 0.0
        """The time that loading has been charged, until the first move is made."""

    def limit_s(self, position: Position) -> float:
        """Return the charged time at which this move is given up."""
        limit_s = self._timeout_s or _tolerated_s(position) + self._warm_up_s + self._reserve_s
        return min(limit_s, _MAX_SHARE_OF_CLOCK * _clock_s(position) - self.loaded_s)

    def spend(self, position: Position, charged_s: float) -> float:
        """Take a move's overrun from the reserve. Return the time it took, less any warm-up."""
        charged_s = max(0, charged_s - self._warm_up_s)
        self._warm_up_s = self.loaded_s = 0
        self._reserve_s = max(0, self._reserve_s - max(0, charged_s - _tolerated_s(position)))
        return charged_s


def load_limit_s(position: Position) -> float:
    """Return the charged time at which a program that is to make this move must have loaded."""
    return min(LOAD_TIMEOUT_S, _MAX_LOAD_SHARE_OF_CLOCK * _clock_s(position))


def default_timeout_s(nodes: int | None, budget_s: float) -> float:
    """Return the time after which a bot is taken to hang, which is far above its budget."""
    return max(UNTIMED_TIMEOUT_S, nodes / _NODES_PER_TIMEOUT_S if nodes else 3 * budget_s)


def describe_timeout(limit_s: float) -> str:
    return f"no answer in {limit_s:.3g} s, which was all the time that it had left for a move"


def describe_slow_load(limit_s: float) -> str:
    why = ", which was a third of its clock" if limit_s < LOAD_TIMEOUT_S else ""
    return f"it did not read its first state within {limit_s:.3g} s of starting{why}"


def _clock_s(position: Position) -> float:
    clocks = position.state["clocks"]
    return clocks[position.state["to_move"]] / 1000 if clocks else math.inf


def _tolerated_s(position: Position) -> float:
    """Return the time that is free. A search that stops at its budget ends a little later."""
    return position.budget * 1.1 + 0.02
