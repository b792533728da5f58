"""A duel's settings."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from duelhall.programs.allowance import default_timeout_s
from duelhall_games import Deck, Game, Options, game_from_rules
from duelhall_lab.play.bot_match import NOMINAL_BUDGET_S
from duelhall_protocol import DuelhallError

DeckChoice: TypeAlias = Deck | Literal["random", "starter", "own"]
"""A deck, or where it comes from. `own` asks the bot's `choose_deck`."""

DEFAULT_NODES = 20_000


@dataclass(frozen=True)
class Terms:
    """A duel's settings. With a game's number, they decide all that is left to chance."""

    game: Game
    seed: int
    options: Options
    nodes: int | None
    move_ms: int | None
    """A time budget in place of `nodes`. Games then depend on the machine and its load."""

    decks: tuple[DeckChoice, ...]
    """Each bot's deck. A random deck stays with its seat when the bots change seats."""

    opening: int | None
    """Random steps that begin all games of a deal. None leaves the number to the game."""

    timeout: float | None
    """The seconds after which a silent bot loses. The default is far above the budget."""

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise DuelhallError(f"a timeout is a number of seconds above 0, not {self.timeout}")
        self.game.check_seats(len(self.decks))
        for deck in self.decks:
            if deck not in ("random", "own") and not self.game.decks:
                raise DuelhallError(f"players bring no deck to {self.game.id}")
            if self.game.decks and deck not in ("random", "starter", "own"):
                if isinstance(deck, str):
                    raise DuelhallError(f"a deck is random, starter, own or a file, not {deck!r}")
                self.game.decks.check(deck)

    @property
    def budget(self) -> float:
        """The seconds that a bot is told it has for a move."""
        return NOMINAL_BUDGET_S if self.move_ms is None else self.move_ms / 1000

    @property
    def opening_moves(self) -> int:
        return self.game.opening_moves if self.opening is None else self.opening

    @property
    def move_timeout_s(self) -> float:
        return self.timeout or default_timeout_s(self.nodes, self.budget)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the game as its rules document, because compiled classes do not pickle."""
        return {**vars(self), "game": self.game.rules}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, game=game_from_rules(state["game"]))
