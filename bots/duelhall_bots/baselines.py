"""The bots that others are measured against. Making them stronger would shift every comparison."""

from collections.abc import Callable
from typing import TypeAlias, cast

from duelhall import Bot, Turn
from duelhall_bots.arcomage.card_outcomes import card_outcome, hand_outcomes
from duelhall_bots.arcomage.linear import linear_move
from duelhall_bots.evaluators.income import IncomeGap
from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.turn_state import chance_of, game_of, imagine
from duelhall_games import Chance, Game, State
from duelhall_games.arcomage.state import ArcomageState

Policy: TypeAlias = Callable[[State, Chance], int]

_GREEDY_IGNORES_SECRETS = ("arcomage", "checkers", "tic-tac-toe", "token-battle")


class Random(Bot):
    """Makes a uniformly random legal move."""

    def choose(self, turn: Turn) -> str:
        return turn.rng.choice(turn.legal)


class Greedy(Bot):
    """Looks one move ahead."""

    def choose(self, turn: Turn) -> str:
        if turn.game == "arcomage":
            return linear_move(hand_outcomes(turn), turn.legal)
        state = imagine(turn)
        return state.move_name(_greedy_policy(game_of(turn))(state, chance_of(turn)))


def native_policy(bot: str, game: Game) -> Policy | None:
    """Return a function that makes a baseline's choice straight from the true state.

    That is far faster than going through a view. Returns None for other bots, and wherever hidden
    information could change the choice.
    """
    if bot == "random":
        return _random_policy
    return _greedy_policy(game) if bot == "greedy" and game.id in _GREEDY_IGNORES_SECRETS else None


def _random_policy(state: State, chance: Chance) -> int:
    moves = state.moves()
    return moves[chance.below(len(moves))]


def _greedy_policy(game: Game) -> Policy:
    if game.id == "arcomage":
        return _linear_policy
    evaluator = IncomeGap() if game.id == "token-battle" else OutcomeEvaluator(game.evaluator())
    return lambda state, chance: best_next_move(state, evaluator, chance)


def _linear_policy(state: State, _: Chance) -> int:
    game, legal = cast(ArcomageState, state), state.legal()
    hand = [card_outcome(card, game.castles, game.to_move) for card in game.hands[game.to_move]]
    return state.moves()[legal.index(linear_move(hand, legal))]
