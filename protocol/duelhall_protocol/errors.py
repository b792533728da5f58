"""Why a request is refused or a connection closed."""

from enum import IntEnum, StrEnum


class Code(StrEnum):
    BAD_MESSAGE = "bad_message"
    UNAUTHORIZED = "unauthorized"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not_found"
    ILLEGAL_MOVE = "illegal_move"
    NOT_YOUR_TURN = "not_your_turn"
    STALE_TURN = "stale_turn"
    MATCH_OVER = "match_over"
    ILLEGAL_DECK = "illegal_deck"
    RATE_LIMITED = "rate_limited"
    UNAVAILABLE = "unavailable"
    INTERNAL = "internal"


class CloseCode(IntEnum):
    REFUSED = 1008
    TOO_BIG = 1009
    RESTARTING = 1012
    TRY_LATER = 1013
    REPLACED = 4001


class DuelhallError(Exception):
    """A failure whose message is fit to show as it is."""


class Refusal(DuelhallError):
    """The server's no. Branch on `code`; the wording may change."""

    def __init__(self, code: str, message: str, retry_after_ms: int | None = None) -> None:
        if not message.isprintable():  # It may quote its input, and must be safe to send and show.
            message = "".join(c if c.isprintable() else repr(c)[1:-1] for c in message)
        super().__init__(code, message, retry_after_ms)
        self.code = str(code)
        self.message = message
        self.retry_after_ms = retry_after_ms

    def __str__(self) -> str:
        return self.message

    def fields(self) -> dict[str, str | int]:
        """The body of an HTTP failure, and of an `error` message."""
        wait = {} if self.retry_after_ms is None else {"retry_after_ms": self.retry_after_ms}
        return {"code": self.code, "message": self.message, **wait}
