"""A worker's game so far, in shared memory, so that it outlasts a bot that hangs or crashes."""

import ctypes
import json
import multiprocessing
from typing import NamedTuple

from duelhall_games import Deck

_NO_SIDE = -1
_BUFFER_BYTES = 1 << 20


class BotCall(NamedTuple):
    """One call into a bot's code. `number` tells it from that bot's other calls."""

    side: int
    number: int


class PartialGame(NamedTuple):
    decks: list[Deck | None]
    moves: list[tuple[int, str]]
    """Each seat and its move or departure, after the opening."""

    memory: bytes | None
    """The pickled `Turn.memory` of the bot that was running."""

    line: str
    """The line of its code on which that bot was last seen."""


class _Header(ctypes.Structure):
    _fields_ = (
        ("calls", ctypes.c_uint64),
        ("side", ctypes.c_int),
        ("moves_size", ctypes.c_int),
        ("memory_size", ctypes.c_int),
        ("line", ctypes.c_char * 1024),
    )


class Journal:
    """Written by a worker. Its parent polls `current_call`, and reads the rest after its death."""

    def __init__(self) -> None:
        self._header = multiprocessing.RawValue(_Header, 0, _NO_SIDE)
        self._moves = multiprocessing.RawArray(ctypes.c_char, _BUFFER_BYTES)
        self._memory = multiprocessing.RawArray(ctypes.c_char, _BUFFER_BYTES)

    def start_call(self, side: int, memory: bytes | None = None) -> None:
        """Record that this side's bot is about to run, with this memory."""
        header = self._header
        header.calls += 1
        header.line = b""
        header.memory_size = 0
        if memory and len(memory) <= _BUFFER_BYTES:
            self._memory.raw = memory
            header.memory_size = len(memory)
        header.side = side

    def end_call(self) -> None:
        self._header.side = _NO_SIDE

    def set_line(self, line: str) -> None:
        self._header.line = line.encode(errors="replace")[-1000:]

    def clear(self) -> None:
        self._header.moves_size = 0

    def start_game(self, decks: list[Deck | None]) -> None:
        self._add_line(json.dumps(decks))  # The decks are the first line, and the moves follow.

    def add_move(self, seat: int, move: str) -> None:
        self._add_line(f"{seat}{move}")  # A seat is one digit.

    def _add_line(self, line: str) -> None:
        entry, start = line.encode() + b"\n", self._header.moves_size
        self._moves[start : start + len(entry)] = entry  # type: ignore[call-overload]
        self._header.moves_size += len(entry)

    def current_call(self) -> BotCall | None:
        call = BotCall(self._header.side, self._header.calls)
        return None if call.side == _NO_SIDE else call

    def read_game(self) -> PartialGame | None:
        """Return the game so far, or None if none had begun."""
        header = self._header
        if not header.moves_size:
            return None
        decks, *lines, _ = self._moves.raw[: header.moves_size].decode().split("\n")
        moves = [(int(line[0]), line[1:]) for line in lines]
        memory = self._memory.raw[: header.memory_size] or None
        return PartialGame(json.loads(decks), moves, memory, header.line.decode(errors="replace"))
