"""Puts lists of names and ranks into words."""

from collections.abc import Iterable


def list_text(names: Iterable[str]) -> str:
    """Join names as in "a, b and c"."""
    *others, last = list(names) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def ordinal(rank: int) -> str:
    """Return a rank from 1 to 8 as in "2nd"."""
    return f"{rank}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(rank, 'th') }"
