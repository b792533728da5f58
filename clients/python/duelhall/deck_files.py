"""Reads the value of `--deck`: a file, the name of a saved deck, or "random"."""

import json
import re
from pathlib import Path

from duelhall.files import read_limited
from duelhall_protocol import MAX_FRAME_BYTES, DuelhallError
from duelhall_protocol.messages import RANDOM_DECK, Deck

_EMPTY_STACK = "-"


def deck_from_argument(argument: str) -> str | Deck:
    """Return the deck in the file that the argument names, or else the argument itself."""
    path = Path(argument)
    is_file = path.is_file() or path.suffix in (".txt", ".json")
    return read_deck(path) if is_file and argument != RANDOM_DECK else argument


def read_deck(path: Path) -> Deck:
    """Read a JSON list of stacks, or one stack per line. The server checks that it is legal."""
    try:
        text = read_limited(path, MAX_FRAME_BYTES, "a deck file").decode("utf-8-sig")
    except OSError as error:
        raise DuelhallError(f"cannot read the deck {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DuelhallError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    return _from_json(text, path) if text.lstrip().startswith(("[", "{")) else _from_lines(text)


def _from_lines(text: str) -> Deck:
    lines = (line.partition("#")[0].lower() for line in text.splitlines())
    stacks = (re.findall(r"""[^\s,;"']+""", line) for line in lines)
    return [[] if stack == [_EMPTY_STACK] else stack for stack in stacks if stack]


def _from_json(text: str, path: Path) -> Deck:
    try:
        deck = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DuelhallError(f"{path} is not valid JSON: {error}") from None
    if isinstance(deck, list) and all(
        isinstance(stack, list) and all(isinstance(card, str) for card in stack) for stack in deck
    ):
        return deck
    raise DuelhallError(f"{path}: a deck in JSON is a list of stacks, each a list of card ids")
