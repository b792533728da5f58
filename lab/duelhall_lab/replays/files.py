"""Reads the games in a replay file or a PDN file, and verifies them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from duelhall_games import GameError, Replay, load_game, load_replay
from duelhall_games.charsets import decode
from duelhall_games.checkers.pdn import PdnError, StrayTextError, read_pdn
from duelhall_lab.replays.pdn import from_pdn
from duelhall_lab.replays.verification import VerifiedGame, verify
from duelhall_protocol import DuelhallError

MAX_BYTES = 8 * 1024 * 1024


class SavedGame(NamedTuple):
    """A game as its file records it, not yet verified. The fields are those of `VerifiedGame`."""

    name: str
    replay: Replay
    numbering: str | None = None


def files_in(path: Path) -> list[Path]:
    """Return the saved games' files in a folder, or just `path` if it is no folder."""
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.suffix.lower() in (".json", ".pdn"))
    if not files:
        raise DuelhallError(f"{path} holds no .json or .pdn file")
    return files


def _raise_fault(fault: str) -> None:
    raise DuelhallError(fault)


def read_games(path: Path, on_fault: Callable[[str], None] = _raise_fault) -> list[VerifiedGame]:
    """Read a file, and return its games as `parse_games` does."""
    return parse_games(_read(path), str(path), on_fault)


def read_replays(path: Path, on_fault: Callable[[str], None] = _raise_fault) -> Iterator[SavedGame]:
    """Like `read_games`, but yield the games one at a time, and leave them unverified."""
    return _parse(_read(path), str(path), on_fault)


def parse_games(
    content: bytes, name: str, on_fault: Callable[[str], None] = _raise_fault
) -> list[VerifiedGame]:
    """Return the valid games of a file, which is PDN if its name says so, or else a replay.

    `on_fault` is told what is wrong with each other game of a PDN file. A fault of the whole file
    raises `DuelhallError`.
    """
    try:
        return [
            verify(saved.name, saved.replay)._replace(numbering=saved.numbering)
            for saved in _parse(content, name, on_fault)
        ]
    except GameError as error:
        raise DuelhallError(f"{name}: {error}") from None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DuelhallError(f"cannot read {path}: {error.strerror}") from None


def _parse(content: bytes, name: str, on_fault: Callable[[str], None]) -> Iterator[SavedGame]:
    if len(content) > MAX_BYTES:
        raise DuelhallError(f"{name}: the limit on a saved game is {MAX_BYTES} bytes")
    text = decode(content).text
    try:
        if name.lower().endswith(".pdn"):
            yield from _parse_pdn(text, name, on_fault)
        else:
            yield SavedGame(name, load_replay(text))
    except GameError as error:
        raise DuelhallError(f"{name}: {error}") from None


def _parse_pdn(text: str, name: str, on_fault: Callable[[str], None]) -> Iterator[SavedGame]:
    checkers, entries = load_game("checkers"), list(read_pdn(text))
    count = sum(not isinstance(entry, StrayTextError) for entry in entries)
    number = 0
    for entry in entries:
        is_game = not isinstance(entry, StrayTextError)
        number += is_game
        label = f"{name}, game {number}" if is_game and count > 1 else name
        if isinstance(entry, PdnError):
            on_fault(f"{label}: {entry}")
        else:
            yield SavedGame(label, from_pdn(checkers, entry), entry.numbering)
