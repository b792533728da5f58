"""The limits on the size of a script."""

from collections.abc import Iterator
from contextlib import contextmanager

from duelhall_bots.rulebase.problems import ScriptError
from duelhall_bots.rulebase.syntax import Term

MAX_BYTES = 64 * 1024
MAX_DEPTH = 32
MAX_PROBLEMS = 50

# Counted with each deffact expanded, as each line of nested deffacts can double the size.
MAX_TERMS = 40_000
MAX_TERM_DEPTH = 2 * MAX_DEPTH


class SizeCounter:
    """Counts a script's terms and their depth as its deffacts are expanded."""

    def __init__(self) -> None:
        self._terms = 0
        self._open: list[Term] = []
        self._error: ScriptError | None = None

    @contextmanager
    def counting(self, term: Term) -> Iterator[None]:
        """Count a term while it is being bound. Raises `ScriptError` past a limit."""
        self._terms += 1
        if not self._error and (self._terms > MAX_TERMS or len(self._open) == MAX_TERM_DEPTH):
            limit = f"{MAX_TERMS} terms" if self._terms > MAX_TERMS else f"{MAX_TERM_DEPTH} levels"
            message = f"the limit on a script with its deffacts written out is {limit}"
            self._error = ScriptError([*self._open, term][0].at, message, "simplify them")
        if self._error:
            raise self._error
        self._open.append(term)
        try:
            yield
        finally:
            self._open.pop()
