"""The inputs of one move of a bot, in a form that can go to another process or to a file."""

import pickle
from dataclasses import dataclass
from random import Random
from typing import Any

from duelhall.bot import Turn
from duelhall_protocol.messages import State


def is_seat_done(state: State) -> bool:
    """Return whether a state's seat plays no further: the match has ended, or the seat is out."""
    return bool(state["result"]) or any(o["seat"] == state["seat"] for o in state.get("out", ()))


@dataclass(frozen=True)
class Position:
    """The inputs of one move. They give the same `Turn` each time, in any process."""

    state: State
    rules_document: dict[str, Any]
    memory: bytes | None
    """Pickled, as only a process that has loaded the bot can import the classes that it holds."""

    seed: int | str
    budget: float
    nodes: int | None = None

    def turn(self) -> Turn:
        """Build the bot's `Turn`, with a fresh copy of its memory."""
        return Turn.from_state(
            self.state,
            rules_document=self.rules_document,
            memory=pickle.loads(self.memory) if self.memory else {},
            rng=Random(self.seed),
            budget=self.budget,
            nodes=self.nodes,
        )
