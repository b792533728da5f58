"""The flags, parsers and prompts that several commands share."""

import gc
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from duelhall_protocol import DuelhallError

Url = Annotated[
    str, typer.Option(envvar="DUELHALL_URL", help="The server's address, as `up` prints it.")
]

Db = Annotated[
    str | None,
    typer.Option(metavar="URL", help="The database's URL.", show_default="sqlite:///duelhall.db"),
]
GameOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--option", metavar="NAME=VALUE", help="Set one of the game's options. Repeat for more."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

DEFAULT_URL = "http://127.0.0.1:8765"


@contextmanager
def gc_paused() -> Iterator[None]:
    """Pause garbage collection while large libraries load, then exempt their objects from it.

    Collections during the imports and at exit would add half to their time.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def database_url(db: str | None) -> str:
    """Return `db`, or else the database from the environment, or else the default."""
    from duelhall_server.core.settings import read_database_url

    return read_database_url(db)


def parse_time_flag(flag: str, text: str | None, *, closing: bool = False) -> str | None:
    """Parse a time in this machine's zone, and return it in ISO form, in UTC.

    With `closing`, a date alone means the end of that day. `flag` names the source in an error.
    """
    from duelhall_server.core.times import parse_time

    try:
        return None if text is None else parse_time(text, None, closing=closing).isoformat()
    except ValueError as problem:
        raise DuelhallError(f"{flag}: {problem}") from None


def read_options(settings: list[str] | None) -> dict[str, str | bool | int]:
    """Parse NAME=VALUE settings into a game's options. The game validates them later."""
    options: dict[str, str | bool | int] = {}
    for setting in settings or []:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise DuelhallError(f"--option takes NAME=VALUE, not {setting!r}")
        switch = {"true": True, "false": False}.get(text.lower(), text)
        options[name] = int(text) if re.fullmatch(r"-?[0-9]{1,18}", text) else switch
    return options


def ask_password(prompt: str, *, is_new: bool = False) -> str:
    """Prompt for a password or, without a terminal, read a line of standard input."""
    if sys.stdin.isatty():
        return str(typer.prompt(prompt, hide_input=True, confirmation_prompt=is_new))
    if password := sys.stdin.readline().rstrip("\r\n"):
        return password
    raise DuelhallError("without a terminal, pipe the password in")


def url_flag(url: str) -> list[str]:
    """Return the `--url` arguments that a suggested command needs to reach `url`."""
    return [] if url == os.environ.get("DUELHALL_URL", DEFAULT_URL) else ["--url", url]


def log_to_terminal() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("duelhall").setLevel(logging.INFO)


def warn_if_uncompiled() -> None:
    from duelhall_games import COMPILED

    if not COMPILED:
        print(
            "duelhall: the games are running uncompiled, so bots search far less. To fix that, "
            "install a C compiler and Python's headers, and reinstall without the cache "
            "(uv sync --reinstall-package duelhall).",
            file=sys.stderr,
        )
