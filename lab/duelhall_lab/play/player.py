"""What the match loop needs of a bot, however that bot is run."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from duelhall.faults import Fault
from duelhall.jobs import Answer
from duelhall.positions import Position
from duelhall_games import Deck, Game, Json
from duelhall_protocol.messages import State


class Player(ABC):
    """A bot that is ready to play games of one kind, one at a time."""

    is_program = False
    """Whether it has a process of its own, which reads every state of its seat."""

    def __init__(self, name: str, game: Game) -> None:
        self.name = name
        self._game = game

    def start_game(self) -> None:  # noqa: B027
        """Forget the last game, so that the bot cannot remember a deal."""

    def choose_deck(self) -> str | Deck | None:
        return None

    def rules_document(self) -> Json:
        """Return the rules to put in the bot's next position."""
        return self._game.rules

    def observe(self, state: State) -> None:  # noqa: B027
        """Show a program a state that asks for no move."""

    @abstractmethod
    def ask(self, position: Position, on_fault: Callable[[Fault], object]) -> Answer:
        """Return the bot's answer. After a fault that loses, that is to resign."""

    def end_game(self) -> None:  # noqa: B027
        """Release what the game has held. Safe to repeat."""
