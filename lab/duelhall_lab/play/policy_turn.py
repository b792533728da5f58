"""Encodes one turn for a policy. The environment, `PolicyBot` and datasets all use it."""

import operator
import reprlib
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from duelhall_games import Encoding, Game, GameError, IllegalMove, Json, Options

Observation: TypeAlias = dict[str, NDArray[Any]]
"""What a policy is shown: `observation`, in float32, and `action_mask`, in int8."""


def encoding_of(game: Game, options: Options, seats: int) -> Encoding:
    if encoding := game.encoding(options):
        return encoding.for_seats(seats)
    raise GameError(f"{game.id} has no encoding; its Game class must define `encoding`")


class PolicyTurn:
    """One seat's turn: it gives observations, and takes actions until they make a move."""

    def __init__(
        self, encoding: Encoding, view: Json, seen: Json | None, seat: int, legal: Sequence[str]
    ) -> None:
        self._encoding = encoding
        self._visible = (view, seen, seat)
        self.actions_taken: tuple[int, ...] = ()
        """The actions taken so far, for a move that needs several."""

        self._moves = {encoding.actions_of(move, seat): move for move in legal}
        if len(self._moves) < len(legal):
            raise GameError("the game's encoding gives two legal moves the same actions")

    def observation(self) -> Observation:
        numbers = np.array(self._encoding.observe(*self._visible, self.actions_taken), np.float32)
        mask = np.zeros(self._encoding.actions, np.int8)
        mask[self._legal_actions()] = 1
        return {"observation": numbers.reshape(self._encoding.shape), "action_mask": mask}

    def allows(self, action: SupportsIndex) -> bool:
        """Return whether the mask allows an action. Raises `IllegalMove` if it is none at all."""
        try:
            number = operator.index(action)
        except TypeError:
            raise IllegalMove(f"an action is a whole number, not {reprlib.repr(action)}") from None
        if number not in range(count := self._encoding.actions):
            raise IllegalMove(f"action {number} is not legal: the actions are 0 to {count - 1}")
        return number in self._legal_actions()

    def take(self, action: SupportsIndex) -> str | None:
        """Take an action, and return the move if it is complete. An illegal one changes nothing."""
        is_allowed, number = self.allows(action), operator.index(action)
        if not is_allowed:
            raise IllegalMove(f"action {number} is not legal: its action_mask is not 1")
        self.actions_taken += (number,)
        return self._moves.get(self.actions_taken)

    def _legal_actions(self) -> list[int]:
        done = len(self.actions_taken)
        return [actions[done] for actions in self._moves if actions[:done] == self.actions_taken]
