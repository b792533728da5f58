"""The interface between a bot's connection and whatever runs its code."""

# The methods that are not abstract do nothing by default.
# ruff: noqa: B027

from abc import ABC, abstractmethod

from duelhall import jobs
from duelhall.positions import Position
from duelhall_protocol.messages import Deck, State


class BotExecutor(ABC):
    """Runs a bot's code for a `Runner`. A failure outside a move raises `BotError`."""

    @abstractmethod
    async def read_profile(self) -> jobs.Profile: ...

    @abstractmethod
    async def choose_deck(self, game: str) -> str | Deck | None: ...

    @abstractmethod
    async def answer(self, position: Position) -> jobs.Answer:
        """Return the bot's move, which after any failure of the bot is to resign."""

    def observe(self, state: State) -> None:
        """Take note of a state of one of the bot's matches. It may be a repeat."""

    def end_match(self, match: str) -> None:
        """Release what a match has held, once it has ended or the bot is out of it."""

    async def after_match(self, state: State, seat: int, memory: bytes | None) -> None:
        """Let a bot whose profile `learns` learn from a match's last state."""

    async def wait_until_idle(self) -> None:
        """Wait until what was left to do for the matches that have ended is done."""

    @abstractmethod
    def close(self) -> None:
        """Kill the bot's processes."""
