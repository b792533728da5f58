"""`SimultaneousState`: the state of a game in which several seats may move at once."""

from collections.abc import Sequence

from duelhall_games.chance import Chance
from duelhall_games.errors import IllegalMove
from duelhall_games.state import State, illegal_move
from duelhall_games.values import Json


class SimultaneousState(State):
    """A state whose steps each take a move from every one of `movers()`, which may be one seat.

    It gets all of a step's moves together. Whoever runs the match keeps them until then, so a move
    that waits for the others is in no position, and cannot be given away.

    A subclass implements `movers`, `moves_for` and `play_step` in place of `moves` and `play`, and
    keeps `to_move` at the lowest of the movers.
    """

    def moves_for(self, seat: int) -> list[int]:
        """Return the numbers of the legal moves of one of `movers()`, or none at the end."""
        raise NotImplementedError

    def play_step(
        self, moves: Sequence[int], chance: Chance, events: list[Json] | None = None
    ) -> None:
        """Like `State.play`, with a move for each of `movers()`, in that order."""
        raise NotImplementedError

    def moves(self) -> list[int]:
        return self.moves_for(self.to_move)

    def play(self, move: int, chance: Chance, events: list[Json] | None = None) -> None:
        if len(self.movers()) > 1:
            raise IllegalMove("several seats move at once here, so give all their moves together")
        self.play_step([move], chance, events)

    def legal_for(self, seat: int) -> list[str]:
        return [self.move_name(move) for move in self.moves_for(seat)]

    def apply_step(self, names: Sequence[str], chance: Chance) -> list[Json]:
        moves = []
        for seat, name in zip(self.movers(), names, strict=True):
            numbers = {self.move_name(move): move for move in self.moves_for(seat)}
            if name not in numbers:
                raise illegal_move(name, self)
            moves.append(numbers[name])
        events: list[Json] = []
        self.play_step(moves, chance, events)
        return events
