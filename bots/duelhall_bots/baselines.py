"""The bots that others are measured against. Making them stronger would move the yardstick."""

from collections.abc import Callable
from typing import TypeAlias, cast

from duelhall import Bot, Turn
from duelhall_bots.arcomage.linear import linear_move
from duelhall_bots.arcomage.prospects import prospect, prospects
from duelhall_bots.evaluators.income import IncomeGap
from duelhall_bots.imagination import chance_of, game_of, imagine
from duelhall_bots.search.judge import Judge
from duelhall_bots.search.lookahead import best_next_move
from duelhall_games import Chance, Game, State
from duelhall_games.arcomage.state import ArcomageState

Policy: TypeAlias = Callable[[State, Chance], int]

_WITHOUT_PEEKING = ("arcomage", "checkers", "tic-tac-toe", "token-battle")


class Random(Bot):
    def choose(self, turn: Turn) -> str:
        return turn.rng.choice(turn.legal)


class Greedy(Bot):
    """Looks one move ahead."""

    def choose(self, turn: Turn) -> str:
        if turn.game == "arcomage":
            return linear_move(prospects(turn), turn.legal)
        state = imagine(turn)
        return state.move_name(_greedy(game_of(turn))(state, chance_of(turn)))


def shortcut(bot: str, game: Game) -> Policy | None:
    """How a baseline chooses, given the true state in place of a view. That is far quicker.

    It is only offered where nothing hidden can change the choice.
    """
    if bot == "random":
        return _at_random
    return _greedy(game) if bot == "greedy" and game.id in _WITHOUT_PEEKING else None


def _at_random(state: State, chance: Chance) -> int:
    moves = state.moves()
    return moves[chance.below(len(moves))]


def _greedy(game: Game) -> Policy:
    if game.id == "arcomage":
        return _linear
    evaluator = IncomeGap() if game.id == "token-battle" else Judge(game.evaluator())
    return lambda state, chance: best_next_move(state, evaluator, chance)


def _linear(state: State, _: Chance) -> int:
    game, legal = cast(ArcomageState, state), state.legal()
    hand = [prospect(card, game.castles, game.to_move) for card in game.hands[game.to_move]]
    return state.moves()[legal.index(linear_move(hand, legal))]
