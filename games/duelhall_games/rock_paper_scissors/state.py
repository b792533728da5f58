"""The state of a game of rock-paper-scissors."""

from collections.abc import Sequence

from duelhall_games.chance import Chance
from duelhall_games.errors import IllegalMove
from duelhall_games.rock_paper_scissors.constants import LETTERS, RECENT_ROUNDS, THROWS
from duelhall_games.simultaneous import SimultaneousState
from duelhall_games.state import State
from duelhall_games.values import Json, Result
from duelhall_protocol.scoring import ranks_by_score, sole_winner

_MOVES = range(len(THROWS))


def round_winner(first: int, second: int) -> int | None:
    """Return the seat that wins when seat 0 throws `first` and seat 1 `second`, if either does."""
    return (None, 0, 1)[(first - second) % len(THROWS)]


class RockPaperScissorsState(SimultaneousState):
    """The rounds that each seat has won, and its latest throws. `turn` counts the rounds played."""

    def __init__(
        self,
        rounds: int,
        turn: int = 0,
        wins: Sequence[int] = (0, 0),
        recent: Sequence[str] = ("", ""),
    ) -> None:
        self.rounds = rounds
        self.turn = turn
        self.wins = list(wins)
        self.recent = list(recent)
        self.to_move = 0
        self.result = self._outcome()

    def copy(self) -> State:
        return RockPaperScissorsState(self.rounds, self.turn, self.wins, self.recent)

    def movers(self) -> list[int]:
        return [0, 1]

    def moves_for(self, seat: int) -> list[int]:
        return [] if self.result else list(_MOVES)

    def move_name(self, move: int) -> str:
        return THROWS[move]

    def play_step(
        self, moves: Sequence[int], chance: Chance, events: list[Json] | None = None
    ) -> None:
        if self.result or len(moves) != 2 or moves[0] not in _MOVES or moves[1] not in _MOVES:
            raise IllegalMove(f"the move numbers {list(moves)} are not legal")
        winner = round_winner(*moves)
        if winner is not None:
            self.wins[winner] += 1
        for seat, move in enumerate(moves):
            self.recent[seat] = (self.recent[seat] + LETTERS[move])[-RECENT_ROUNDS:]
        self.turn += 1
        self.result = self._outcome()
        if events is not None:
            throws = [THROWS[move] for move in moves]
            events.append({"type": "round", "round": self.turn, "throws": throws, "winner": winner})

    def _outcome(self) -> Result | None:
        if self.turn < self.rounds:
            return None
        winner = sole_winner(ranks_by_score(self.wins))
        return Result(winner, "equal-rounds" if winner is None else "most-rounds")

    def position(self) -> Json:
        return {"turn": self.turn, "wins": list(self.wins), "recent": list(self.recent)}

    def info(self) -> Json:
        return {"rounds": self.rounds}
