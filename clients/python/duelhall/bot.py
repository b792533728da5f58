"""What a bot's author writes, and what their bot is given."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from random import Random
from typing import Any, ClassVar

from duelhall_protocol.messages import Clock, Deck, LastMove, Options, Result, State


@dataclass(frozen=True, kw_only=True)
class Turn:
    """The fields of a `state` in which it is the bot's move, and what helps it to choose."""

    match: str
    game: str
    players: list[str]
    options: Options
    rules: str
    seat: int
    turn: int
    to_move: int
    view: Any
    """A dictionary. `duelhall_games.arcomage.View` and `.token_battle.View` are its types."""

    legal: list[str]
    rated: bool = False
    seen: dict[str, Any] | None = None
    info: dict[str, Any] | None = None
    clock: Clock | None = None
    clocks: list[int] | None = None
    last: LastMove | None = None

    rules_document: dict[str, Any] = field(repr=False)
    """The cards of this match, as `rules` names them."""

    memory: dict[str, Any]
    """Lasts for the match. It moves between processes, so what goes in must pickle."""

    rng: Random = field(repr=False)
    budget: float
    """The seconds that this move should take at most."""

    nodes: int | None = None
    """In a duel under a node budget, the states that a search may visit. It replaces `budget`,
    and makes the duel repeatable."""

    @classmethod
    def from_state(
        cls,
        state: State,
        *,
        rules_document: dict[str, Any],
        memory: dict[str, Any],
        rng: Random,
        budget: float,
        nodes: int | None = None,
    ) -> "Turn":
        given: dict[str, Any] = {
            **state,
            "rules_document": rules_document,
            "memory": memory,
            "rng": rng,
            "budget": budget,
            "nodes": nodes,
        }
        return cls(**{own.name: given[own.name] for own in fields(cls) if own.name in given})


@dataclass(frozen=True)
class Choice:
    move: str
    note: str | None = None
    """Stored with the move. Others read it only after the match, and only if you publish notes."""


@dataclass(frozen=True)
class Resign:
    pass


@dataclass(frozen=True, kw_only=True)
class Ending:
    """How one of the bot's matches has ended."""

    match: str
    game: str
    players: list[str]
    seat: int
    result: Result
    memory: dict[str, Any]
    """As its last move left it."""

    @property
    def points(self) -> float:
        """1 for a win, 0 for a loss, and a half for a draw."""
        return 0.5 if self.result["winner"] is None else float(self.result["winner"] == self.seat)


class Bot(ABC):
    """Each worker process makes its own instance, so keep what a match needs in `turn.memory`."""

    games: ClassVar[Collection[str] | None] = None
    """The games that it plays; it declines the others. None is every game."""

    version: ClassVar[str | None] = None
    """Any label. Results are shown by version, and all versions share one rating."""

    @abstractmethod
    def choose(self, turn: Turn) -> str | Choice | Resign: ...

    def choose_deck(self, game: str) -> str | Deck | None:
        """The deck for the next match: its stacks, a saved deck's name, or "random".

        None is the account's selected deck. Games without decks ignore the answer.
        """
        return None

    def after_match(self, ending: Ending) -> None:  # noqa: B027
        """For a bot that learns online. It runs in any of its processes, so keep what it learns
        in a file. A duel never calls it, as its games must not depend on each other. Nor is it
        called for a match that was aborted, which has no result.
        """
