"""Opens a file of saved games, and verifies them."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from duelhall_games import Game, GameError, Replay, load_game, load_replay
from duelhall_games.checkers.pdn import BadPdn, StrayText, read_pdn
from duelhall_games.decoding import decode
from duelhall_games.replay import Step
from duelhall_lab.replays.other_engines import verify
from duelhall_lab.replays.pdn import from_pdn
from duelhall_protocol import DuelhallError

MAX_BYTES = 8 * 1024 * 1024


class Verified(NamedTuple):
    name: str
    """Its file, and its number there if there are several."""

    game: Game
    replay: Replay
    steps: list[Step]
    numbering: str | None = None
    """Of the squares in a PDN file."""


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.suffix.lower() in (".json", ".pdn"))
    if not files:
        raise DuelhallError(f"{path} holds no .json or .pdn file")
    return files


def _refuse(fault: str) -> None:
    raise DuelhallError(fault)


def read(path: Path, on_fault: Callable[[str], None] = _refuse) -> list[Verified]:
    """Reads a file as `games_in` does."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as problem:
        raise DuelhallError(f"cannot read {path}: {problem.strerror}") from None
    return games_in(content, str(path), on_fault)


def games_in(
    content: bytes, name: str, on_fault: Callable[[str], None] = _refuse
) -> list[Verified]:
    """Returns the sound games of a file, which is PDN if its name says so, or else a replay.

    `on_fault` is told what is wrong with each other game of a PDN file. A fault of the whole file
    raises `DuelhallError`.
    """
    if len(content) > MAX_BYTES:
        raise DuelhallError(f"{name}: the limit on a saved game is {MAX_BYTES} bytes")
    text = decode(content).text
    try:
        if name.lower().endswith(".pdn"):
            return _in_pdn(text, name, on_fault)
        replay = load_replay(text)
        game, steps = verify(name, replay)
        return [Verified(name, game, replay, steps)]
    except GameError as refusal:
        raise DuelhallError(f"{name}: {refusal}") from None


def _in_pdn(text: str, name: str, on_fault: Callable[[str], None]) -> list[Verified]:
    checkers, written = load_game("checkers"), list(read_pdn(text))
    count = sum(not isinstance(one, StrayText) for one in written)
    games, number = [], 0
    for one in written:
        is_game = not isinstance(one, StrayText)
        number += is_game
        label = f"{name}, game {number}" if is_game and count > 1 else name
        if isinstance(one, BadPdn):
            on_fault(f"{label}: {one}")
        else:
            replay = from_pdn(checkers, one)
            steps = replay.verified(checkers)
            games.append(Verified(label, checkers, replay, steps, one.numbering))
    return games
