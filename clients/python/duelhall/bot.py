"""The class that a bot's author extends, and the values that a bot receives and returns."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from random import Random
from typing import Any, ClassVar

from duelhall_protocol.messages import Clock, Deck, LastMove, Options, Result, SeatOut, State
from duelhall_protocol.scoring import points_by_rank, ranks_by_winner


@dataclass(frozen=True, kw_only=True)
class Turn:
    """All that a bot knows when it has to move. `Bot.choose` receives one.

    The attributes from `match` to `last` are the fields of the protocol's `state` message.
    """

    match: str
    """The match's id."""
    game: str
    """The game's id, such as `"arcomage"`."""
    players: list[str]
    """The players' names, by seat."""
    options: Options
    """The game's options in this match."""
    rules: str
    """The hash that identifies `rules_document`."""
    seat: int
    """The bot's seat, counted from 0."""
    turn: int
    """The number of steps so far. A step is one move, or all the moves that are made at once."""
    to_move: int
    """The seat whose move it is, which is the bot's own."""
    view: Any
    """The position as the bot may see it: a dictionary, whose keys each game's page lists."""
    legal: list[str]
    """The moves that the bot may make."""
    movers: list[int] = field(default_factory=list)
    """The seats whose move is awaited: the bot's own, and any that move at the same time."""
    labels: list[str] | None = None
    """Words for each of `legal`, in a game whose moves are only numbers."""
    out: list[SeatOut] = field(default_factory=list)
    """The seats that play no further, each with its `seat`, `rank` and `reason`."""
    rated: bool = False
    """Whether the result changes the players' ratings."""
    seen: dict[str, Any] | None = None
    """What earlier moves have revealed, in a game that has hidden cards."""
    info: dict[str, Any] | None = None
    """Figures that follow from the position, such as incomes, in a game that has any."""
    clock: Clock | None = None
    """The time control, as `initial_ms` and `increment_ms`, or `None` in an untimed match."""
    clocks: list[int] | None = None
    """The milliseconds that each seat has left, or `None` in an untimed match."""
    last: LastMove | None = None
    """The previous step, or `None` before the first. A move that is a secret is `None` in it."""

    rules_document: dict[str, Any] = field(repr=False)
    """The rules of this match as data, such as its cards."""
    memory: dict[str, Any]
    """The bot's own data, kept from move to move of this match. Whatever goes in must pickle."""
    rng: Random = field(repr=False)
    """A random number generator, seeded for this move so that the move can be reproduced."""
    budget: float
    """The seconds that this move should take at most."""
    nodes: int | None = None
    """In a duel under a node budget, the number of states that a search may visit.

    It takes the place of `budget`, and makes the duel repeatable. Otherwise it is `None`.
    """

    def __post_init__(self) -> None:
        if not self.movers:
            object.__setattr__(self, "movers", [self.to_move])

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
        """Build a turn from a `state` message, to call a bot from a test or from your own `Client`.

        Each keyword argument becomes the attribute of the same name. Fields of `state` that a turn
        does not have are ignored.
        """
        given: dict[str, Any] = {
            **state,
            "rules_document": rules_document,
            "memory": memory,
            "rng": rng,
            "budget": budget,
            "nodes": nodes,
        }
        return cls(**{each.name: given[each.name] for each in fields(cls) if each.name in given})


@dataclass(frozen=True)
class Choice:
    """A move with a note. `Bot.choose` may return one in place of the bare move."""

    move: str
    """One of `Turn.legal`."""
    note: str | None = None
    """Any text, such as the reason for the move. It is stored with the move, and cut if too long.

    Others can read it only after the match, and only if you publish your notes.
    """


@dataclass(frozen=True)
class Resign:
    """Return `Resign()` from `Bot.choose` to give up the match. Two or more rivals play on."""


@dataclass(frozen=True, kw_only=True)
class Ending:
    """How one of the bot's matches has ended. `Bot.after_match` receives one."""

    match: str
    """The match's id."""
    game: str
    """The game's id."""
    players: list[str]
    """The players' names, by seat."""
    seat: int
    """The bot's seat, counted from 0."""
    result: Result
    """The `winner`, which is the only seat that came first or else `None`, and the `reason`.

    A draw that the players agreed on has the reason `"agreement"`.
    """
    memory: dict[str, Any]
    """`Turn.memory`, as the bot's last move left it."""

    @property
    def ranks(self) -> list[int]:
        """Each seat's rank. 1 is best, and equals share a rank."""
        return self.result.get("ranks") or ranks_by_winner(self.result["winner"], len(self.players))

    @property
    def points(self) -> float:
        """The share of its rivals that the bot has beaten, with a half for each equal one.

        With two seats that is 1 for a win, 0.5 for a draw and 0 for a loss.
        """
        return points_by_rank(self.seat, self.ranks)


class Bot(ABC):
    """The base class of every bot. Subclass it and write `choose`.

    ```python
    class Cautious(Bot):
        games = ("arcomage",)

        def choose(self, turn: Turn) -> str:
            plays = [move for move in turn.legal if move.startswith("play:")]
            return turn.rng.choice(plays or turn.legal)
    ```

    A bot runs in worker processes. Each makes its own instance, with no arguments, and any of them
    may get any move. So load a model in `__init__`, but keep a match's data in `Turn.memory`.
    """

    games: ClassVar[Collection[str] | None] = None
    """The ids of the games that the bot plays, or `None` for all. It declines the others."""
    version: ClassVar[str | None] = None
    """Any label. Results are shown for each version, and all versions share one rating."""

    @abstractmethod
    def choose(self, turn: Turn) -> str | Choice | Resign:
        """Choose a move, within `turn.budget` seconds.

        If this raises an exception or returns an illegal move, the bot resigns that match. The
        line at fault is logged, and the position is saved for `duelhall bot retry`.

        Returns:
            One of `turn.legal`, a `Choice` that adds a note to one, or `Resign()`.
        """

    def accepts_draw(self, turn: Turn) -> bool:
        """Say whether a draw would do, after the move that `choose` has just returned for `turn`.

        It is called after each `choose`, within the same budget, so it can read what that left in
        `turn.memory`. Its answer meets any offer that stands, or that comes before a rival moves.
        By default the bot declines every offer.
        """
        return False

    def offers_draw(self, turn: Turn) -> bool:
        """Say whether to offer a draw with the move that `choose` has just returned for `turn`.

        It is called like `accepts_draw`, and a bot that would offer a draw also accepts one. No
        offer is made where the server allows none, as in a tournament or soon after the last.
        """
        return False

    def declined_games(self) -> Mapping[str, str]:
        """Name games that the bot declines whatever `games` says, each with the reason.

        The built-in bots use this for a game that lacks what they need, such as an evaluator.
        """
        return {}

    def choose_deck(self, game: str) -> str | Deck | None:
        """Choose the deck for the next match of `game`. A game without decks ignores the answer.

        Returns:
            A list of stacks of card ids, the name of a saved deck, `"random"`, or `None` for the
                account's selected deck.
        """
        return None

    def after_match(self, ending: Ending) -> None:  # noqa: B027
        """Learn from a match that was played online. By default this does nothing.

        It may run in any of the bot's processes, so keep what it learns in a file. It is not called
        for an aborted match, which has no result, or in a duel, whose games must be independent.
        If the bot is out while others play on, it is called when they have finished.
        """
