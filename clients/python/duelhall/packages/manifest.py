"""The manifest, which says how a package is built and run, and its reading from `bot.toml`."""

import codecs
import difflib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from duelhall.errors import BotError
from duelhall.packages.sources import is_utf16
from duelhall_protocol.messages import Deck

MANIFEST_NAME = "bot.toml"
MAX_MANIFEST_BYTES = 32 * 1024
MAX_VERSION_LENGTH = 64

# tomllib takes the square of a dotted key's length in memory.
_MAX_DOTS = 1000

_KEYS = ("games", "build", "run", "entry", "version", "deck")


@dataclass(frozen=True)
class Manifest:
    """How to build and run a bot. A package's manifest has either `run` or `entry`."""

    games: tuple[str, ...] | None = None
    """The games that it plays. None leaves that to a Python bot, and means all for a program."""
    build: str | None = None
    """The shell command that builds it."""
    run: str | None = None
    """The shell command that starts a program."""
    entry: str | None = None
    """The relative path of a `.py`, `.rules` or `.toml` bot, or the name of a built-in bot."""
    version: str | None = None
    deck: str | Deck | None = field(default=None, hash=False)
    added_files: Mapping[str, bytes] = field(default_factory=dict, hash=False, repr=False)
    """Files that the default commands need beside the package's own, by path."""


def parse_manifest(content: bytes) -> Manifest:
    """Return what a `bot.toml` says, which may be neither `run` nor `entry`. Raises `BotError`."""
    table = parse_toml(MANIFEST_NAME, content)
    for key in table:
        if key not in _KEYS:
            raise _error(_describe_unknown_key(key, table[key]))
    if "run" in table and "entry" in table:
        raise _error("give `run` for a program or `entry` for a bot's file, not both")
    if "run" in table and not _text(table, "run"):
        raise _error('`run` is empty; give the command that starts the bot, as in run = "./bot"')
    return Manifest(
        games=_games(table.get("games")),
        build=_text(table, "build"),
        run=_text(table, "run"),
        entry=_text(table, "entry"),
        version=_version(table),
        deck=_deck(table.get("deck")),
    )


def is_parameter_file(content: bytes) -> bool:
    """Return whether a TOML file holds the parameters of a built-in bot, which it names."""
    head = content[:MAX_MANIFEST_BYTES].removeprefix(codecs.BOM_UTF8)
    top_level = re.split(rb"(?m)^[ \t]*\[", head, maxsplit=1)[0]
    keys = set(re.findall(rb"""(?m)^[ \t]*["']?(\w+)["']?[ \t]*=""", top_level))
    return b"bot" in keys and not keys & {b"run", b"build", b"entry"}


def parse_toml(name: str, content: bytes) -> dict[str, Any]:
    """Parse a small TOML file, as an editor on any system saves it. Raises `BotError`."""
    if len(content) > MAX_MANIFEST_BYTES or content.count(b".") > _MAX_DOTS:
        raise BotError(f"{name}: the limits are {MAX_MANIFEST_BYTES} bytes and {_MAX_DOTS} dots")
    try:
        text = content.decode("utf-16" if is_utf16(content) else "utf-8-sig")
    except UnicodeDecodeError:
        raise BotError(f"{name} is not UTF-8 text; save it as UTF-8") from None
    # Text that is copied from a web page may have no-break spaces.
    text = re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")
    try:
        # A float stays as it was typed, so that version 1.10 is not 1.1.
        return tomllib.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        hint = _syntax_hint(text, str(error))
        raise BotError(f"{name} is not valid TOML: {error}{hint}") from None


def _syntax_hint(text: str, error: str) -> str:
    """Return advice on the line that a parser's error names, if it has a common mistake."""
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    value = line.partition("=")[2].strip()
    if value.startswith(("\u2018", "\u201c", "[\u2018", "[\u201c")):
        return "; replace its curly quotes with straight ones"
    if "\\" in value:
        return "; write paths with forward slashes"
    if not value.startswith(('"', "'")):
        return '; a line has the form key = "text", with the quotes'
    return ""


def _describe_unknown_key(key: str, value: object) -> str:
    if isinstance(value, dict):
        return f"it has no sections; remove the line {f'[{key[:40]}]'!r}"
    for guess in difflib.get_close_matches(key[:40].lower(), _KEYS, n=1):
        return f"there is no key {key[:40]!r}; did you mean `{guess}`?"
    return f"there is no key {key[:40]!r}; the keys are {', '.join(_KEYS)}"


def _text(table: dict[str, Any], key: str) -> str | None:
    value = table.get(key, "")
    if not isinstance(value, str) or "\0" in value:
        raise _error(f"`{key}` must be one string, in quotes")
    return value.strip() or None


def _games(value: object) -> tuple[str, ...] | None:
    if value is None:
        return None
    games = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(games, list) or not all(
        isinstance(game, str) and re.fullmatch(r"[\w.-]{1,64}", game.strip()) for game in games
    ):
        raise _error('`games` must list the ids of games, as in games = ["tic-tac-toe"]')
    if not games:
        raise _error("`games` is empty; leave it out to play every game")
    return tuple(dict.fromkeys(game.strip() for game in games))


def _version(table: dict[str, Any]) -> str | None:
    value = table.get("version", "")
    # Python refuses to print a number with thousands of digits.
    version = str(min(value, 10**MAX_VERSION_LENGTH) if isinstance(value, int) else value).strip()
    if isinstance(value, bool | list | dict) or not version.isprintable():
        raise _error('`version` must be a label on one line, as in version = "3"')
    if len(version) > MAX_VERSION_LENGTH:
        raise _error(f"the limit on `version` is {MAX_VERSION_LENGTH} characters")
    return version or None


def _deck(value: object) -> str | Deck | None:
    if value is None or (isinstance(value, str) and value):
        return value
    if isinstance(value, list) and all(
        isinstance(stack, list) and all(isinstance(card, str) for card in stack) for stack in value
    ):
        return value
    raise _error('`deck` must be "random", a saved deck\'s name, or a list of stacks of card ids')


def _error(problem: str) -> BotError:
    return BotError(f"{MANIFEST_NAME}: {problem}")
