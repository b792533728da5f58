"""Games that give a secret away, each by another route."""

import copy

from duelhall_games import Game, IllegalMove, Result, State

THROWS = ["rock", "paper", "scissors"]


class TurnsState(State):
    """Rock-paper-scissors written as turns, with a secret card that each throw draws."""

    def __init__(self, game, fields):
        self.game, self.fields, self.turn = game, fields, fields["turn"]
        self.to_move = self.turn % 2
        self.result = Result(None, "done") if self.turn == 12 else None

    def moves(self):
        is_narrowed = self.game.leak == "legal" and self.fields["thrown"] == "rock"
        return [] if self.result else [0, 1] if is_narrowed else [0, 1, 2]

    def move_name(self, move):
        return THROWS[move]

    def play(self, move, chance, events=None):
        if move not in self.moves():
            raise IllegalMove("no such throw")
        fields, leak, event = self.fields, self.game.leak, {"type": "throw"}
        fields["cards"][self.to_move] = card = 100 + chance.below(900)
        if self.to_move:
            fields["thrown"], fields["shown"] = None, [fields["thrown"], THROWS[move]]
        else:
            fields["thrown"] = THROWS[move]
            event |= {"what": move} if leak in ("events", "seen") else {}
        if events is not None:
            events.append(event | ({"card": card} if leak == "draw" else {}))
        fields["turn"] += 1
        self.__init__(self.game, fields)

    def info(self):
        return {"is_rock": self.fields["thrown"] == "rock"} if self.game.leak == "info" else None

    def copy(self):
        return TurnsState(self.game, self.position())

    def position(self):
        return copy.deepcopy(self.fields)


class Turns(Game):
    """`leak` is one of `LEAKS`, or None for the game done right."""

    id, title, engine = "turns", "Turns", 1

    def __init__(self, leak=None):
        super().__init__(self.default_rules())
        self.leak = leak

    def new_state(self, options, decks, chance):
        return TurnsState(self, {"turn": 0, "thrown": None, "shown": None, "cards": [0, 0]})

    def from_position(self, position, options):
        return TurnsState(self, copy.deepcopy(position))

    def view(self, position, seat, options):
        thrown = position["thrown"] if seat == 0 or self.leak == "view" else None
        card = None if seat is None else position["cards"][seat]
        return {"turn": position["turn"], "shown": position["shown"]} | {
            "thrown": thrown,
            "card": card,
        }

    def view_move(self, move, mover, seat, position, options):
        return move if mover or self.leak == "last" else None

    def remember(self, seen, events):
        return {"what": events[0].get("what")} if self.leak == "seen" else None


LEAKS = {
    "last": "`last.move` tells",
    "events": "`last.events.0.what` tells",
    "seen": "`seen.what` tells",
    "info": "`info.is_rock` tells",
    "legal": "`legal` tells",
    "view": "`view.thrown` tells",
    "draw": "`last.events.0.card` tells seat",
}
"""Each route, and what is said when it is found."""
