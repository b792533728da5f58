"""A position of Token Battle in plain text."""

from duelhall_games.token_battle.constants import SIDE
from duelhall_games.values import Json

_FILES = "abcdef"
_MARKS = "xo+*"
_WIDTH = 10


def diagram(position: Json) -> str:
    lines = [
        _row(str(rank), [_token(position["board"].get(f"{file}{rank}")) for file in _FILES])
        for rank in range(SIDE, 0, -1)
    ]
    lines.append(_row(" ", list(_FILES)))
    for seat, (score, deck) in enumerate(zip(position["scores"], position["stacks"], strict=True)):
        tops = ", ".join(stack[0] if stack else "nothing" for stack in deck)
        rest = "has left" if seat in position.get("withdrawn", ()) else f"on top {tops}"
        lines.append(f"seat {seat} ({_MARKS[seat]}) has {score} points, and {rest}")
    return "\n".join(lines)


def _row(label: str, cells: list[str]) -> str:
    return f"{label}  {' '.join(cell.ljust(_WIDTH) for cell in cells)}".rstrip()


def _token(token: Json | None) -> str:
    if token is None:
        return "."
    kind = "" if token["kind"] == "plain" else f" {token['kind'][:6]}"
    if "kind_number" in token:
        kind = f" {token['kind'][:3]}<={token['kind_number']}"
    return f"{_MARKS[token['owner']]}{token['value']}{kind}"
