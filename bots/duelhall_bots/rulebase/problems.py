"""The errors and warnings about a script, each with its place and a suggestion."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Literal, NamedTuple

from duelhall_bots.rulebase.syntax import Place

_MAX_LISTED = 12


class Problem(NamedTuple):
    """One error or warning."""

    at: Place
    message: str
    suggestion: str
    severity: Literal["error", "warning"] = "error"

    def line(self, file: str) -> str:
        """Format it as a compiler would, on one line."""
        where = f"{file}:{self.at.line}:{self.at.column}"
        return f"{where}: {self.severity}: {self.message}; {self.suggestion}"

    def as_json(self) -> dict[str, object]:
        fields = self._asdict()
        return {**fields.pop("at")._asdict(), **fields}


class ScriptError(Exception):
    """A script is invalid. `problem` says where and why."""

    def __init__(self, at: Place, message: str, suggestion: str) -> None:
        super().__init__(at, message, suggestion)
        self.problem = Problem(at, message, suggestion)


def unknown_name(
    at: Place, noun: str, name: str, known: Collection[str], otherwise: str
) -> ScriptError:
    """Return the error for an unknown name.

    `otherwise` is the suggestion when no known name is close, and there are too many to list.
    """
    if near := nearest(name, known):
        otherwise = f"did you mean {near}?"
    elif 0 < len(known) <= _MAX_LISTED:
        otherwise = f"choose from: {', '.join(known)}"
    return ScriptError(at, f"there is no {noun} {quoted(name)}", otherwise)


def nearest(name: str, known: Collection[str]) -> str | None:
    by_lower = {one.lower(): one for one in known}
    near = get_close_matches(name[:64].lower(), by_lower, n=1)
    return by_lower[near[0]] if near else None


def quoted(text: object) -> str:
    """Return the text in quotes, cut short and safe to print."""
    whole = str(text)
    return repr(whole if len(whole) <= 60 else f"{whole[:57]}...")
