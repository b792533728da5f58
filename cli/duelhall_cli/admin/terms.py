"""The flags that several of these commands share."""

import re
from typing import Annotated, Any

from typer import Option

from duelhall_cli.common import read_options
from duelhall_protocol import DuelhallError

Game = Annotated[str, Option(help="Such as arcomage.")]
Clock = Annotated[
    str | None, Option(metavar="S+S", help="Seconds, and seconds a move.", show_default="60+1")
]
Groups = Annotated[
    list[str] | None, Option("--group", metavar="NAME", help="Only this roster's people may enter.")
]
Names = Annotated[
    list[str] | None, Option("--name", metavar="NAME", help="Only this person or bot may enter.")
]
Reason = Annotated[str, Option(help="Why. It is logged.")]
Entries = Annotated[int | None, Option(min=0, help="0 is no limit.", show_default="0")]
Time = Annotated[str | None, Option(metavar="TIME", help="Such as 2027-03-01T17:00, in your zone.")]


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def contest_terms(
    options: list[str] | None,
    clock: str | None,
    groups: list[str] | None,
    names: list[str] | None,
    entries: int | None,
) -> dict[str, Any]:
    terms = given(
        options=options and read_options(options),
        clock=clock and _clock(clock),
        groups=groups,
        names=names,
    )
    return terms if entries is None else terms | {"entries_per_owner": entries or None}


def _clock(text: str) -> dict[str, int]:
    seconds = r"(\d{1,6}(?:\.\d+)?)"
    if not (found := re.fullmatch(rf"{seconds}(?:\+{seconds})?", text.replace(" ", ""))):
        raise DuelhallError(f"--clock: {text!r} is not seconds and seconds a move, such as 60+1")
    initial, increment = (round(1000 * float(part or 0)) for part in found.groups())
    return {"initial_ms": initial, "increment_ms": increment}
