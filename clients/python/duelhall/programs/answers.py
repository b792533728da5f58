"""Reads the lines that a program prints on standard output."""

import json
from contextlib import suppress
from typing import Any, Literal

from duelhall.bot import Choice, Resign
from duelhall.errors import BotError
from duelhall.jobs import Answer, DrawStance
from duelhall_protocol.messages import MAX_NOTE_LENGTH

MAX_LINE_BYTES = 64 * 1024

_MAX_CAUSE_LENGTH = 2000
_USE_STDERR = "standard output is only for moves, so send debug prints to standard error"


class ProgramError(BotError):
    """A program has failed. The attributes are those of the `Fault` that this becomes."""

    def __init__(
        self, kind: Literal["exception", "illegal", "death", "timeout"], cause: str, line: str = ""
    ) -> None:
        super().__init__(kind, cause, line)
        self.kind, self.cause, self.line = kind, cause, line

    def __str__(self) -> str:
        return f"{self.line}: {self.cause}" if self.line else self.cause


class Output:
    """Collects a program's standard output, and hands it out by the line."""

    def __init__(self) -> None:
        self.unread = b""

    def add(self, data: bytes) -> None:
        if len(self.unread) <= MAX_LINE_BYTES:
            self.unread = (self.unread + data).lstrip()

    def next_line(self) -> str | None:
        """Return the next line that is not blank, or None if it is not complete."""
        line, newline, rest = self.unread.partition(b"\n")
        if len(line) > MAX_LINE_BYTES:
            cause = f"it printed a line of more than {MAX_LINE_BYTES} bytes; {_USE_STDERR}"
            raise ProgramError("illegal", cause)
        if not newline:
            return None
        self.unread = rest.lstrip()
        return line.decode("utf-8-sig", errors="replace").strip()


def read_answer(line: str, legal: list[str]) -> Answer:
    """Return the answer that a line stands for. Raise `ProgramError` if it is no legal one."""
    if line in legal:
        return Answer(Choice(line), None)
    answer = read_object(line)
    if answer.get("resign") is True:
        return Answer(Resign(), None)
    move, note = answer.get("move", line), answer.get("note")
    if type(move) is int:
        move = str(move)
    if move in legal:
        choice = Choice(move, None if note is None else _plain(note, MAX_NOTE_LENGTH))
        return Answer(choice, None, _draw_stance(answer))
    moves = ", ".join(legal[:6]) + (", ..." if len(legal) > 6 else "")
    cause = f"it printed {quote(move)}, which is not a legal move ({moves})"
    raise ProgramError("illegal", cause if "move" in answer else f"{cause}; {_USE_STDERR}")


def _draw_stance(answer: dict[str, Any]) -> DrawStance:
    # Any other value declines. Other fields are ignored too, and a slip should not lose a match.
    stance: DrawStance = answer["draw"] if answer.get("draw") in ("offer", "accept") else None
    return stance


def read_object(line: str) -> dict[str, Any]:
    """Return a line's JSON object, or an empty one. Raise the `fault` that it reports, if any."""
    answer = None
    with suppress(ValueError, RecursionError):
        answer = json.loads(line)
    if isinstance(answer, str):
        return {"move": answer}
    if not isinstance(answer, dict):
        return {}
    if isinstance(fault := answer.get("fault"), dict):
        cause, at = (_plain(fault.get(key, ""), _MAX_CAUSE_LENGTH) for key in ("cause", "line"))
        raise ProgramError("illegal" if fault.get("kind") == "illegal" else "exception", cause, at)
    return answer


def unasked_error(line: str) -> ProgramError:
    """Return the error for a line that came while no move was wanted."""
    return ProgramError("illegal", f"it printed {quote(line)} after its move; {_USE_STDERR}")


def quote(value: object) -> str:
    """Return a program's text, shortened and with its control characters escaped."""
    text = repr(value)
    return text if len(text) <= 100 else f"{text[:100]}..."


def _plain(value: object, max_length: int) -> str:
    return str(value)[:max_length].replace("\0", "").encode(errors="replace").decode()
