"""An OpenSpiel state behind the `State` contract."""

from collections.abc import Sequence
from typing import NamedTuple

from duelhall_games.chance import Chance
from duelhall_games.errors import IllegalMove
from duelhall_games.simultaneous import SimultaneousState
from duelhall_games.spiel.history import MAX_STEPS, apply_actions, draw_outcome, legal_actions
from duelhall_games.spiel.library import NativeGame, NativeState
from duelhall_games.spiel.observations import observation, public_observation
from duelhall_games.spiel.table import Entry
from duelhall_games.values import Json, Result
from duelhall_protocol.scoring import ranks_by_score, sole_winner

_CHANCE = -1  # OpenSpiel's number for chance as a player.


class Setup(NamedTuple):
    """What stays the same through a match."""

    entry: Entry
    game: NativeGame
    seat_count: int
    has_secrets: bool
    seed: int | None
    """The seed of a game that samples its own chance."""


class SpielState(SimultaneousState):
    """A game in progress. Between steps it never rests at one of OpenSpiel's chance nodes."""

    def __init__(
        self,
        setup: Setup,
        native: NativeState,
        turn: int = 0,
        legal: dict[int, list[int]] | None = None,
    ) -> None:
        self.setup, self.native, self.turn = setup, native, turn
        self._refresh(legal)

    @classmethod
    def deal(cls, setup: Setup, chance: Chance) -> "SpielState":
        native = setup.game.new_initial_state()
        _play_chance(native, chance, None)
        return cls(setup, native)

    def _refresh(self, legal: dict[int, list[int]] | None = None) -> None:
        self._legal = {} if self.turn >= MAX_STEPS else legal or legal_actions(self.native)
        self.to_move, self.result = next(iter(self._legal), 0), None
        if not self._legal:
            reason = "returns" if self.native.is_terminal() else "length"
            self.result = Result(sole_winner(self.ranks()), reason)

    def copy(self) -> "SpielState":
        return SpielState(self.setup, self.native.clone(), self.turn, self._legal)

    def movers(self) -> list[int]:
        return list(self._legal) or [self.to_move]

    def moves_for(self, seat: int) -> list[int]:
        return list(self._legal.get(seat, ()))

    def move_name(self, move: int) -> str:
        return str(move)

    def labels_for(self, seat: int) -> list[str]:
        return [_label(self.native, seat, move) for move in self.moves_for(seat)]

    def play_step(
        self, moves: Sequence[int], chance: Chance, events: list[Json] | None = None
    ) -> None:
        if self.result:
            raise IllegalMove("the game is over")
        if len(moves) != len(self._legal):
            raise IllegalMove(f"this step takes {len(self._legal)} moves, not {len(moves)}")
        actions = dict(zip(self._legal, moves, strict=True))
        for seat, move in actions.items():
            if move not in self._legal[seat]:
                raise IllegalMove(f"{move} is not a legal move of seat {seat}")
        if events is not None:
            events += [self._move_event(seat, move) for seat, move in actions.items()]
        apply_actions(self.native, actions)
        _play_chance(self.native, chance, None if self.setup.has_secrets else events)
        self.turn += 1
        self._refresh()

    def _move_event(self, seat: int, move: int) -> Json:
        if self.setup.has_secrets:
            return {"type": "move", "seat": seat}
        return {"type": "move", "seat": seat, "label": _label(self.native, seat, move)}

    def _returns(self) -> list[float]:
        # Rounded, so that sums which are equal on paper share a rank. Adding 0 turns -0 into 0.
        return [round(each, 9) + 0.0 for each in self.native.returns()]

    def ranks(self) -> list[int]:
        return ranks_by_score(self._returns())

    def info(self) -> Json | None:
        return {"returns": self._returns()} if self.result else None

    def position(self) -> Json:
        """Return the actions so far, with what follows from them that a view needs."""
        entry, game, seat_count, has_secrets, seed = self.setup
        texts = [observation(entry, self.native, seat) for seat in range(seat_count)]
        position = {
            "seats": seat_count,
            "actions": self.native.history(),
            "movers": list(self._legal),
            "observations": texts,
            "public": public_observation(entry, game, self.native) if has_secrets else texts[0],
        }
        return position if seed is None else position | {"seed": seed}


def _play_chance(native: NativeState, chance: Chance, events: list[Json] | None) -> None:
    while native.is_chance_node():
        outcome = draw_outcome(native, chance)
        if events is not None:
            events.append({"type": "chance", "label": _label(native, _CHANCE, outcome)})
        native.apply_action(outcome)


def _label(native: NativeState, player: int, action: int) -> str:
    return " ".join(native.action_to_string(player, action).split()) or str(action)
