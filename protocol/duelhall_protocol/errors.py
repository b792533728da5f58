"""The reasons for which a request is refused or a connection is closed."""

from enum import IntEnum, StrEnum


class Code(StrEnum):
    """The `code` of a refusal, which is stable and meant for programs to branch on."""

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
    """The codes with which the server closes a WebSocket."""

    REFUSED = 1008
    TOO_BIG = 1009
    RESTARTING = 1012
    TRY_LATER = 1013
    REPLACED = 4001


class DuelhallError(Exception):
    """An expected failure, whose message can be shown to a user as it is."""


class Refusal(DuelhallError):
    """The server refused a request.

    Attributes:
        code: The reason, as one of the values of `Code`. Branch on this.
        message: The reason in words, which may change between versions.
        retry_after_ms: How long to wait before sending the request again, or None.
    """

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
        """Return the body of the HTTP error response or of the `error` message."""
        wait = {} if self.retry_after_ms is None else {"retry_after_ms": self.retry_after_ms}
        return {"code": self.code, "message": self.message, **wait}
