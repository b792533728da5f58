"""Small games for more than two seats, moves at once and secret moves."""

import copy

from duelhall_games import (
    Game,
    IllegalMove,
    Result,
    Seats,
    SimultaneousState,
    State,
    ranks_by_score,
    sole_winner,
)


class _Fields:
    """Keeps a state in the dictionary `fields`, which is also its position."""

    def __init__(self, fields):
        self.fields, self.turn = fields, fields["turn"]
        self.refresh()

    def copy(self):
        return type(self)(self.position())

    def position(self):
        return copy.deepcopy(self.fields) | {"turn": self.turn}


class _TestGame(Game):
    engine = 1
    seats = Seats(2, 8)

    def __init__(self, rules=None):
        super().__init__(rules or self.default_rules())

    def guide(self):
        return {"endings": {"points": "{winner} has the most points."}}


class AuctionState(_Fields, SimultaneousState):
    """For three rounds all seats name 1, 2 or 3 at once, and score it if no other seat has."""

    def refresh(self):
        self.to_move = self.fields["playing"][0]
        self.result = Result(sole_winner(self.ranks()), "points") if self.turn == 3 else None

    def movers(self):
        return list(self.fields["playing"])

    def moves_for(self, seat):
        return [] if self.result else [1, 2, 3]

    def move_name(self, move):
        return f"say:{move}"

    def play_step(self, moves, chance, events=None):
        if self.result or not set(moves) <= {1, 2, 3}:
            raise IllegalMove(f"{moves} are not legal")
        for seat, move in zip(self.movers(), moves, strict=True):
            self.fields["points"][seat] += move if list(moves).count(move) == 1 else 0
        if events is not None:
            events.append({"type": "reveal", "numbers": list(moves)})
        self.turn += 1
        self.refresh()

    def ranks(self):
        return ranks_by_score(self.fields["points"])

    def withdraw(self, seat, chance, events):
        self.fields["playing"].remove(seat)
        self.refresh()

    def stand_in_move(self, seat, chance):
        return "say:1"


class Auction(_TestGame):
    id, title = "auction", "Auction"

    def new_state(self, options, decks, chance):
        seats = range(len(decks))
        return AuctionState({"turn": 0, "points": [0 for _ in seats], "playing": list(seats)})

    def from_position(self, position, options):
        return AuctionState(copy.deepcopy(position))

    def view(self, position, seat, options):
        return position

    def sample(self, view, seen, options, chance):
        return self.from_position(view, options)


class HoardState(_Fields, State):
    """In turn, twice each, a seat secretly adds 1 or 2 to its hoard, or folds and is eliminated.

    It has no `withdraw`, so a stand-in plays for a seat that leaves.
    """

    def refresh(self):
        fields, seats = self.fields, len(self.fields["hoards"])
        while fields["slot"] % seats in fields["folded"]:
            fields["slot"] += 1
        self.to_move = fields["slot"] % seats
        is_over = fields["slot"] >= 2 * seats or len(fields["folded"]) == seats - 1
        self.result = Result(sole_winner(self.ranks()), "points") if is_over else None

    def moves(self):
        return [] if self.result else [1, 2, 0]

    def move_name(self, move):
        return f"add:{move}" if move else "fold"

    def play(self, move, chance, events=None):
        if move not in self.moves():
            raise IllegalMove(f"{move} is not legal")
        self.fields["hoards"][self.to_move] += move
        self.fields["folded"] += [] if move else [self.to_move]
        if events is not None:
            events.append({"type": "add" if move else "fold", "seat": self.to_move})
        self.fields["slot"] += 1
        self.turn += 1
        self.refresh()

    def eliminated(self):
        return list(self.fields["folded"])

    def ranks(self):
        folded, hoards = self.fields["folded"], enumerate(self.fields["hoards"])
        return ranks_by_score([folded.index(s) - 9 if s in folded else n for s, n in hoards])


class Hoard(_TestGame):
    """It has neither `sample` nor `evaluator`."""

    id, title = "hoard", "Hoard"

    def new_state(self, options, decks, chance):
        return HoardState({"turn": 0, "slot": 0, "hoards": [0] * len(decks), "folded": []})

    def from_position(self, position, options):
        return HoardState(copy.deepcopy(position))

    def view(self, position, seat, options):
        hoards = [size if each == seat else None for each, size in enumerate(position["hoards"])]
        return position | {"hoards": hoards}

    def view_move(self, move, mover, seat, position, options):
        return move.partition(":")[0]
