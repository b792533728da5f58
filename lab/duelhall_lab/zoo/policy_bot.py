"""Lets a trained policy play as a bot. It needs NumPy, but not PettingZoo."""

from abc import abstractmethod
from functools import lru_cache
from typing import SupportsIndex

from duelhall import Bot, Turn
from duelhall.jobs import IllegalChoiceError
from duelhall.tracebacks import ReturnLine
from duelhall_bots.turn_state import game_of
from duelhall_games import Encoding, Game, IllegalMove
from duelhall_lab.play.policy_turn import Observation, PolicyTurn, encoding_of


class PolicyBot(Bot):
    """A bot that plays by a policy from the environment. Subclass it and define `act`."""

    @abstractmethod
    def act(self, observation: Observation) -> SupportsIndex:
        """Return the action for this observation, which is what the environment would show."""

    def choose(self, turn: Turn) -> str:
        encoding = _encoding(game_of(turn), len(turn.players), **turn.options)
        policy_turn = PolicyTurn(encoding, turn.view, turn.seen, turn.seat, turn.legal)
        move = None
        while move is None:
            with (line := ReturnLine(self.act)):
                action = self.act(policy_turn.observation())
            try:
                move = policy_turn.take(action)
            except IllegalMove as error:
                raise IllegalChoiceError(str(line), str(error)) from None
        return move


@lru_cache
def _encoding(game: Game, seats: int, /, **options: str | bool | int) -> Encoding:
    return encoding_of(game, options, seats)
