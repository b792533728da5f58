"""The flags that several `admin` commands share."""

import re
from typing import Annotated, Any

from typer import Option

from duelhall_cli.common import read_options
from duelhall_protocol import DuelhallError

Game = Annotated[str, Option(help="The game, such as arcomage.")]
Clock = Annotated[
    str | None,
    Option(
        metavar="S+S",
        help="Each player's seconds, and the seconds added for each move.",
        show_default="60+1",
    ),
]
Groups = Annotated[
    list[str] | None,
    Option("--group", metavar="NAME", help="Admit only the people on this roster."),
]
Names = Annotated[
    list[str] | None, Option("--name", metavar="NAME", help="Admit only this person or bot.")
]
Reason = Annotated[str, Option(help="The reason, which is written to the log.")]
Entries = Annotated[
    int | None,
    Option(min=0, help="How many bots each owner may enter. 0 means no limit.", show_default="0"),
]
Time = Annotated[
    str | None, Option(metavar="TIME", help="A time in your own zone, such as 2027-03-01T17:00.")
]


def without_none(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def contest_fields(
    options: list[str] | None,
    clock: str | None,
    groups: list[str] | None,
    names: list[str] | None,
    entries: int | None,
) -> dict[str, Any]:
    """Return the request fields that ladders and tournaments share, for the flags given."""
    terms = without_none(
        options=options and read_options(options),
        clock=clock and _parse_clock(clock),
        groups=groups,
        names=names,
    )
    return terms if entries is None else terms | {"entries_per_owner": entries or None}


def _parse_clock(text: str) -> dict[str, int]:
    """Parse a clock such as 60+1, given in seconds."""
    seconds = r"(\d{1,6}(?:\.\d+)?)"
    if not (found := re.fullmatch(rf"{seconds}(?:\+{seconds})?", text.replace(" ", ""))):
        raise DuelhallError(f"--clock: {text!r} is not seconds and seconds a move, such as 60+1")
    initial, increment = (round(1000 * float(part or 0)) for part in found.groups())
    return {"initial_ms": initial, "increment_ms": increment}
