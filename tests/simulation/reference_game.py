"""Replays a stored match on the bare rules, with its own idea of what each seat may see."""

from typing import NamedTuple

from duelhall_games import KeyedChance, sole_winner
from tests.simulation.guarantees import Guarantee


class Position(NamedTuple):
    position: dict
    legal: list
    """The same for every mover, in all the simulation's games."""

    info: dict | None
    result: tuple | None
    moves: list
    """Those of the step that led here, each with its seat."""

    events: list
    shown: frozenset
    """The cards that have been played or discarded so far."""


class Stage(NamedTuple):
    """Where a match stands after some entries of its log."""

    turn: int
    movers: list
    out: list


class ReferenceGame:
    def __init__(self, game, options, decks, seed):
        self._game = game
        self._options = options
        self._cards = {card["id"] for card in game.rules.get("cards", ())}
        self._chance = KeyedChance(bytes.fromhex(seed))
        self._state = game.new_state(options, decks, self._chance)
        self._seats = range(len(decks))
        self._pending, self._leaving = {}, []
        self._out = []
        """Each reason, with the seats that went together for it. The earliest comes first."""

        self.positions = []
        """By turn."""

        self._record_position([], [], frozenset())
        self.stages = [self._stage()]
        """By the number of entries."""

    @property
    def playing(self):
        return [seat for seat in self._seats if not any(seat in gone for _, gone in self._out)]

    def play(self, seat, move):
        is_due = seat in self.stages[-1].movers and move in self.positions[-1].legal
        Guarantee.MOVES.check(is_due, "stored", seat, move)
        self._pending[seat] = move
        self._go_on()

    def leave(self, seat, reason, is_tied):
        Guarantee.ONE_RESULT.check(seat in self.playing and len(self.playing) > 2, seat, "left")
        if not is_tied:
            self._out.append((reason, []))
        self._out[-1][1].append(seat)
        self._leaving.append(seat)
        self._go_on()

    def ranks(self, last_to_go=()):
        state = self._state
        if not state.result:
            places = [0 for _ in self._seats]
        else:
            places = state.ranks() or [seat != state.result.winner for seat in self._seats]
        for order, gone in enumerate([*(gone for _, gone in self._out), last_to_go]):
            places = [100 - order if seat in gone else each for seat, each in enumerate(places)]
        return [1 + sum(other < each for other in places) for each in places]

    def last(self, turn, seat):
        """Return the `last` of a seat's state."""
        position = self.positions[turn]
        moves = [
            {"seat": mover, "move": move if mover == seat else self._public_part(move)}
            for mover, move in position.moves
        ]
        if len(moves) == 1:
            return moves[0] | {"events": position.events}
        return moves[0] | {"events": position.events, "moves": moves} if moves else None

    def _public_part(self, move):
        return move.partition(":")[0] if self._game.id == "hoard" else move

    def _go_on(self):
        if not self._movers():
            self._make_step()
        self.stages.append(self._stage())

    def _make_step(self):
        state, before, moves, events = self._state, self.positions[-1], [], []
        shown = {word for move in self._pending.values() for word in move.split(":")}
        if "stacks" in before.position:
            stacks = before.position["stacks"]
            shown = {stacks[seat][int(move[0]) - 1][0] for seat, move in self._pending.items()}
        if self._pending:
            self._apply(moves, events)
        while self._leaving and not self._is_over():
            state.withdraw(self._leaving.pop(0), self._chance, events)
        while not self._is_over() and not self._movers():
            self._apply(moves, events)
        self._record_position(moves, events, before.shown | shown)

    def _apply(self, moves, events):
        state, given, self._pending = self._state, self._pending, {}
        seats = state.movers()
        names = [given.get(seat) or state.stand_in_move(seat, self._chance) for seat in seats]
        moves += zip(seats, names, strict=True)
        events += state.apply_step(names, self._chance)
        if not state.result and (gone := [s for s in state.eliminated() if s in self.playing]):
            self._out.append(("eliminated", gone))

    def _is_over(self):
        return bool(self._state.result) or len(self.playing) < 2

    def _movers(self):
        movers = [] if self._is_over() else self._state.movers()
        return [seat for seat in movers if seat in self.playing and seat not in self._pending]

    def _stage(self):
        ranks = self.ranks() if self._out else None
        out = [
            {"seat": seat, "rank": ranks[seat], "reason": reason}
            for reason, gone in self._out
            for seat in gone
        ]
        return Stage(len(self.positions) - 1, self._movers(), out)

    def view(self, turn, seat):
        view = dict(self.positions[turn].position)
        if self._game.id == "arcomage":
            view["deck_size"] = len(view.pop("deck"))
            view["players"] = [
                {key: value for key, value in player.items() if key != "hand" or owner == seat}
                for owner, player in enumerate(view["players"])
            ]
        elif self._game.id == "hoard":
            view["hoards"] = [
                n if owner == seat else None for owner, n in enumerate(view["hoards"])
            ]
        elif self._options.get("stacks") == "hidden":
            view["stacks"] = [
                stacks if owner == seat else None for owner, stacks in enumerate(view["stacks"])
            ]
        return view

    def secrets_in(self, message, turn, seat):
        """Return the cards that a message names, though the seat has no way to know of them."""
        named = self._cards.intersection(_words(message)) - self.positions[turn].shown
        return named and named.difference(_words(self.view(turn, seat)))

    def _record_position(self, moves, events, shown):
        state, result = self._state, None
        if self._is_over():
            reason = state.result.reason if state.result else self._out[-1][0]
            result = sole_winner(self.ranks()), reason
        legal = [] if result else state.legal()
        self.positions.append(
            Position(state.position(), legal, state.info(), result, moves, events, shown)
        )


def _words(value):
    words, left = set(), [value]
    while left:
        value = left.pop()
        if type(value) is str:
            words.update(value.split(":"))
        elif type(value) is dict:
            left += value.values()
        elif type(value) is list:
            left += value
    return words
