"""The game within a match: the one place where the server runs the rules."""

import json
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import msgpack

from duelhall_games import Game, Json, KeyedChance, State
from duelhall_protocol import DuelhallError
from duelhall_protocol.messages import LastMove
from duelhall_server.matches.log import Setup

_LONGEST_REASON = 32


class BrokenRules(DuelhallError):
    pass


class Showing(NamedTuple):
    views: dict[int | None, Json]
    legal: list[str]
    info: Json | None


@dataclass(frozen=True, slots=True)
class Play:
    game: Game
    setup: Setup
    state: State
    draws: int
    crc: int
    """Of the first position, and of the events of every move since."""

    seen: Json | None = None
    last: LastMove | None = None
    played: frozenset[tuple[int, str]] = frozenset()
    """Each seat with each card that it has played."""

    @classmethod
    def deal(cls, game: Game, setup: Setup) -> "Play":
        chance = KeyedChance(bytes.fromhex(setup.seed))
        state = game.new_state(setup.options, [player.deck for player in setup.players], chance)
        return cls(game, setup, state, chance.draws, _crc_of(state, 0))

    def after(self, move: str) -> "Play":
        """Works on a copy, so this one stands if the move is illegal or cannot be stored."""
        chance = KeyedChance(bytes.fromhex(self.setup.seed), self.draws)
        state = self.state.copy()
        events = state.apply(move, chance)
        last = LastMove(seat=self.state.to_move, move=move, events=events)
        seen = self.game.remember(self.seen, events)
        card = self.game.card_played(events)
        played = self.played | {(last["seat"], card)} if card else self.played
        crc = crc32(msgpack.packb(events), self.crc)
        return Play(self.game, self.setup, state, chance.draws, crc, seen, last, played)

    def checksum(self) -> str:
        """Tells whether another engine plays this match the same. It is stored with the ending."""
        return f"{_crc_of(self.state, self.crc):08x}"

    def view(self, seat: int | None) -> Json:
        return self.game.view(self.state.position(), seat, self.setup.options)

    def showing(self) -> Showing:
        """All that the rules have to say to anyone about this state.

        It is not kept: making it again is cheaper than holding one for every match.
        """
        state, seats = self.state, [*range(len(self.setup.players)), None]
        position, legal, result = state.position(), state.legal(), state.result
        if state.to_move not in seats[:-1] or not (legal or result):
            raise BrokenRules("nobody has a move, and there is no result")
        if result and (result.winner not in seats or len(result.reason) > _LONGEST_REASON):
            raise BrokenRules(f"{result} cannot be stored")
        views = {seat: self.game.view(position, seat, self.setup.options) for seat in seats}
        return Showing(views, legal, state.info())


def _crc_of(state: State, earlier: int) -> int:
    return crc32(json.dumps([state.position(), state.result]).encode(), earlier)
