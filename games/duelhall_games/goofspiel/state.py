"""The state of a game of Goofspiel. A move's number is the value of the card that it bids."""

from collections.abc import Iterable, Sequence

from duelhall_games.chance import Chance
from duelhall_games.errors import IllegalMove
from duelhall_games.goofspiel.constants import CARDS
from duelhall_games.simultaneous import SimultaneousState
from duelhall_games.state import State
from duelhall_games.values import Json, Result
from duelhall_protocol.scoring import ranks_by_score, sole_winner


class GoofspielState(SimultaneousState):
    """The prize on offer, the prizes to come, and each seat's cards and points.

    Each prize is drawn when its round begins. That gives every order the same chance, as a shuffle
    does, and no position holds the order, so none can give it away.
    """

    def __init__(
        self,
        prize: int | None,
        prizes: Iterable[int],
        hands: Iterable[Iterable[int]],
        points: Iterable[int],
        withdrawn: Iterable[int] = (),
    ) -> None:
        self.prize = prize
        self.prizes = sorted(prizes)
        self.hands = [sorted(hand) for hand in hands]
        self.points = list(points)
        self.withdrawn = list(withdrawn)
        self.turn = len(CARDS) - len(self.prizes) - (prize is not None)
        self._find_bidders()
        self.result = self._outcome()

    @classmethod
    def deal(cls, seat_count: int, chance: Chance) -> "GoofspielState":
        prizes = list(CARDS)
        return cls(_draw(prizes, chance), prizes, [CARDS] * seat_count, [0] * seat_count)

    def copy(self) -> State:
        return GoofspielState(self.prize, self.prizes, self.hands, self.points, self.withdrawn)

    def movers(self) -> list[int]:
        return list(self._bidders)

    def moves_for(self, seat: int) -> list[int]:
        return list(self.hands[seat])

    def move_name(self, move: int) -> str:
        return f"bid:{move}"

    def play_step(
        self, moves: Sequence[int], chance: Chance, events: list[Json] | None = None
    ) -> None:
        prize, bids = self.prize, dict(zip(self._bidders, moves, strict=False))
        if (
            prize is None
            or len(moves) != len(self._bidders)
            or any(bid not in self.hands[seat] for seat, bid in bids.items())
        ):
            raise IllegalMove(f"the bids {list(moves)} are not legal")
        for seat, bid in bids.items():
            self.hands[seat].remove(bid)
        highest = max(moves)
        winner = self._bidders[moves.index(highest)] if moves.count(highest) == 1 else None
        if winner is not None:
            self.points[winner] += prize
        self.prize = _draw(self.prizes, chance)
        self.turn += 1
        self.result = self._outcome()
        if events is not None:
            by_seat = [bids.get(seat) for seat in range(len(self.hands))]
            events.append({"type": "round", "prize": prize, "bids": by_seat, "winner": winner})

    def ranks(self) -> list[int]:
        """Rank by points. Seats that have left come last, and the first to leave is the lowest."""
        scores = list(self.points)
        for order, seat in enumerate(self.withdrawn):
            scores[seat] = order - len(scores)
        return ranks_by_score(scores)

    def eliminated(self) -> list[int]:
        return list(self.withdrawn)

    def withdraw(self, seat: int, chance: Chance, events: list[Json]) -> None:
        self.withdrawn.append(seat)
        self.hands[seat] = []
        self._find_bidders()
        events.append({"type": "withdraw", "seat": seat})

    def stand_in_move(self, seat: int, chance: Chance) -> str:
        """Bid the lowest card, which is the least likely to take a prize from those who play on."""
        return self.move_name(self.hands[seat][0])

    def _find_bidders(self) -> None:
        self._bidders = [seat for seat in range(len(self.hands)) if seat not in self.withdrawn]
        self.to_move = self._bidders[0]

    def _outcome(self) -> Result | None:
        if self.prize is not None:
            return None
        winner = sole_winner(self.ranks())
        return Result(winner, "equal-points" if winner is None else "most-points")

    def position(self) -> Json:
        return {
            "prize": self.prize,
            "prizes": list(self.prizes),
            "hands": [list(hand) for hand in self.hands],
            "points": list(self.points),
            "withdrawn": list(self.withdrawn),
        }


def _draw(prizes: list[int], chance: Chance) -> int | None:
    """Remove a random prize from the list and return it, or None if there are no more."""
    return prizes.pop(chance.below(len(prizes))) if prizes else None
