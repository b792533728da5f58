"""Puts lists of names, ranks and times into words."""

from collections.abc import Iterable, Sequence

from duelhall_protocol.messages import Clock


def list_text(names: Iterable[str]) -> str:
    """Join names as in "a, b and c"."""
    *others, last = list(names) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def ordinal(rank: int) -> str:
    """Return a rank from 1 to 8 as in "2nd"."""
    return f"{rank}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(rank, 'th') }"


def count_text(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 day" and "3 days"."""
    return f"{count} {noun}{'s' * (count != 1)}"


def duration_text(ms: float) -> str:
    """Return a time in its two largest units, as in "2d 23h", "5h 12m" and "4:07"."""
    minutes, seconds = divmod(int(max(0, ms) // 1000), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    if days:
        return f"{days}d {hours}h" if hours else count_text(days, "day")
    return f"{hours}h {minutes}m" if hours else f"{minutes}:{seconds:02}"


def time_control_text(clock: Clock | None) -> str:
    if not clock:
        return "untimed"
    if "days" in clock:
        return f"{count_text(clock['days'], 'day')} a move"
    increment = f" + {clock['increment_ms'] / 1000:g} s" if clock["increment_ms"] else ""
    return f"{clock['initial_ms'] / 60_000:.3g} min{increment}"


def rivals_text(players: Sequence[str], seat: int | None) -> str:
    """Return the names of all players but the one in `seat`."""
    return list_text(name for each, name in enumerate(players) if each != seat)
