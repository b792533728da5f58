"""Replays a stored match on the bare rules, with its own idea of what each seat may see."""

from typing import NamedTuple

from duelhall_games import KeyedChance
from tests.simulation.guarantees import Guarantee


class Position(NamedTuple):
    position: dict
    to_move: int
    legal: list
    info: dict | None
    result: tuple | None
    last: dict | None
    shown: frozenset
    """The cards that have been played or discarded so far."""


class ReferenceGame:
    def __init__(self, game, options, decks, seed):
        self._game = game
        self._options = options
        self._cards = {card["id"] for card in game.rules.get("cards", ())}
        self._chance = KeyedChance(bytes.fromhex(seed))
        self._state = game.new_state(options, decks, self._chance)
        self.positions = []
        self._record_position(None, frozenset())

    def play(self, seat, move):
        before = self.positions[-1]
        Guarantee.MOVES.check(seat == before.to_move and move in before.legal, "stored", seat, move)
        shown = set(move.split(":"))
        if "stacks" in before.position:
            shown = {before.position["stacks"][seat][int(move[0]) - 1][0]}
        events = self._state.apply(move, self._chance)
        self._record_position({"seat": seat, "move": move, "events": events}, before.shown | shown)

    def view(self, turn, seat):
        view = dict(self.positions[turn].position)
        if self._game.id == "arcomage":
            view["deck_size"] = len(view.pop("deck"))
            view["players"] = [
                {key: value for key, value in player.items() if key != "hand" or owner == seat}
                for owner, player in enumerate(view["players"])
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

    def _record_position(self, last, shown):
        state = self._state
        legal = [] if state.result else state.legal()
        self.positions.append(
            Position(
                state.position(), state.to_move, legal, state.info(), state.result, last, shown
            )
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
