"""The Duelhall SDK. Subclass `Bot` and `run` it, or speak the protocol through `Client`."""

from importlib import import_module
from typing import TYPE_CHECKING

from duelhall.bot import Bot, Choice, Ending, Resign, Turn
from duelhall.errors import BotError, Disconnected
from duelhall_protocol import DuelhallError, Refusal

if TYPE_CHECKING:
    from duelhall.client import Client
    from duelhall.runner import run
else:
    # Late, as the network's libraries would double the start of each process that only thinks.
    _LATE = {"Client": "duelhall.client", "run": "duelhall.runner"}

    def __getattr__(name):
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LATE[name]), name)

    def __dir__():
        return [*globals(), *_LATE]


__all__ = [
    "Bot",
    "BotError",
    "Choice",
    "Client",
    "Disconnected",
    "DuelhallError",
    "Ending",
    "Refusal",
    "Resign",
    "Turn",
    "run",
]
