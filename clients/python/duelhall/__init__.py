"""The Duelhall SDK. Subclass `Bot` and `run` it, or speak the protocol through `Client`."""

from duelhall.bot import Bot, Choice, Ending, Resign, Turn
from duelhall.client import Client
from duelhall.errors import BotError, Disconnected
from duelhall.runner import run
from duelhall_protocol import DuelhallError, Refusal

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
