"""One seat's turn as a policy meets it. The environment and the bot share it, and so agree."""

import operator
import reprlib
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from duelhall_games import Encoding, Game, GameError, IllegalMove, Json, Options

Observation: TypeAlias = dict[str, NDArray[Any]]
"""`observation`, in float32, and `action_mask`, in int8."""


def encoding_of(game: Game, options: Options) -> Encoding:
    if encoding := game.encoding(options):
        return encoding
    raise GameError(f"{game.id} has no encoding; its Game class must define `encoding`")


class Prompt:
    def __init__(
        self, encoding: Encoding, view: Json, seen: Json | None, seat: int, legal: Sequence[str]
    ) -> None:
        self._encoding = encoding
        self._known = (view, seen, seat)
        self.begun: tuple[int, ...] = ()
        """The actions taken so far of a move that needs several."""

        self._moves = {encoding.actions_of(move, seat): move for move in legal}
        if len(self._moves) < len(legal):
            raise GameError("the game's encoding gives two legal moves the same actions")

    def observation(self) -> Observation:
        numbers = np.array(self._encoding.observe(*self._known, self.begun), np.float32)
        mask = np.zeros(self._encoding.actions, np.int8)
        mask[self._allowed()] = 1
        return {"observation": numbers.reshape(self._encoding.shape), "action_mask": mask}

    def take(self, action: SupportsIndex) -> str | None:
        """The move, once its last action is taken. A refused action changes nothing."""
        try:
            number = operator.index(action)
        except TypeError:
            raise IllegalMove(f"an action is a whole number, not {reprlib.repr(action)}") from None
        if number not in self._allowed():
            raise IllegalMove(f"action {number} is not legal: its action_mask is not 1")
        self.begun += (number,)
        return self._moves.get(self.begun)

    def _allowed(self) -> list[int]:
        done = len(self.begun)
        return [actions[done] for actions in self._moves if actions[:done] == self.begun]
