"""Draws the line above the board: each player's name, rating and clock."""

from rich.text import Text

from duelhall_protocol.messages import Clock, State
from duelhall_terminal.boards.base import side_style
from duelhall_terminal.wording import duration_text, ordinal

_TENTHS_BELOW_MS = 10_000
_HOUR_MS = 3_600_000


def out_ranks(state: State) -> dict[int, int]:
    """Return the rank of each seat that the match has gone on without."""
    return {each["seat"]: each["rank"] for each in state.get("out", [])}


def is_short_of_time(state: State, seat: int | None, elapsed_ms: float) -> bool:
    """Return whether a seat's clock is running and low, `elapsed_ms` after the state came."""
    if seat is None or not state["clock"] or not _is_running(state, seat):
        return False
    return _left_ms(state, seat, elapsed_ms) < _low_time_ms(state["clock"])


def players_line(title: str, state: State, elapsed_ms: float) -> Text:
    """Draw the line as it is `elapsed_ms` after the state came."""
    line, ratings, ranks = Text(f"{title} ", "bold"), state.get("ratings"), out_ranks(state)
    for seat, name in enumerate(state["players"]):
        # No-break spaces keep a player's name and figures on one line.
        line.append(f"  {name}", side_style(seat, state))
        if rating := ratings and ratings[seat]:
            line.append(f"\xa0({rating['rating']}{'?' * rating['provisional']})", "not bold")
        if seat in ranks:
            line.append(f" (out, {ordinal(ranks[seat])})", "not bold")
        elif state["clocks"]:
            line.append("\xa0").append(_clock_face(state, seat, elapsed_ms))
    return line


def _clock_face(state: State, seat: int, elapsed_ms: float) -> Text:
    left_ms = _left_ms(state, seat, elapsed_ms)
    tenths = f".{int(left_ms // 100 % 10)}" if left_ms < _TENTHS_BELOW_MS else ""
    face = f" {duration_text(left_ms)}{tenths} ".replace(" ", "\xa0")
    if is_short_of_time(state, seat, elapsed_ms):
        return Text(f"{face}!\xa0", "bright_white on red3")
    return Text(face, "reverse" * _is_running(state, seat))


def _is_running(state: State, seat: int) -> bool:
    return seat in state["movers"] and not state.get("paused") and not state["result"]


def _left_ms(state: State, seat: int, elapsed_ms: float) -> float:
    assert state["clocks"]
    return max(0, state["clocks"][seat] - _is_running(state, seat) * elapsed_ms)


def _low_time_ms(clock: Clock) -> float:
    if "days" in clock:
        return _HOUR_MS
    return min(60_000, max(_TENTHS_BELOW_MS, clock["initial_ms"] / 8))
