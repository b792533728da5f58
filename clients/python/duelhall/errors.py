"""The exceptions that the SDK raises, besides the server's `Refusal`."""

from duelhall_protocol import DuelhallError


class Disconnected(DuelhallError):
    """The server cannot be reached, or the connection has closed.

    Attributes:
        close_code: The websocket's close code, or `None` if no connection was made. Connecting
            again is wrong after 1008, which refuses the token, and after 4001, which means that
            the same bot has connected from somewhere else.
    """

    def __init__(self, message: str, close_code: int | None = None) -> None:
        super().__init__(message)
        self.close_code = close_code


class BotError(DuelhallError):
    """A bot could not be loaded, or cannot do what was asked of it."""
