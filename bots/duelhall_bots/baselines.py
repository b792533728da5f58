"""The bots that others are measured against. Making them stronger would shift every comparison."""

from collections.abc import Collection
from functools import lru_cache
from typing import Protocol, cast

from duelhall import Bot, Turn
from duelhall_bots.arcomage.card_outcomes import card_outcome, hand_outcomes
from duelhall_bots.arcomage.linear import linear_move, move_values
from duelhall_bots.evaluators.income import IncomeGap
from duelhall_bots.sampling_bot import EVALUATOR, SAMPLE, SamplingBot
from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.step_values import step_values
from duelhall_bots.search.steps import Seating, is_simultaneous, moves_of
from duelhall_bots.turn_state import chance_of, game_of, imagine, seating_of
from duelhall_games import Chance, Evaluator, Game, State
from duelhall_games.arcomage.state import ArcomageState

_GREEDY_IGNORES_SECRETS = (
    "arcomage",
    "checkers",
    "goofspiel",
    "rock-paper-scissors",
    "tic-tac-toe",
    "token-battle",
)
_MAX_KNOWN_OUTCOMES = 50_000


class Policy(Protocol):
    """Chooses a move straight from a state."""

    def __call__(self, state: State, chance: Chance, seat: int | None = None, /) -> int:
        """Return the number of a move. Give the mover's `seat` if the step is simultaneous."""


class Random(Bot):
    """Makes a uniformly random legal move."""

    def choose(self, turn: Turn) -> str:
        return turn.rng.choice(turn.legal)


class Greedy(SamplingBot):
    """Looks one step ahead."""

    def needs(self) -> Collection[str]:
        return SAMPLE, EVALUATOR

    def choose(self, turn: Turn) -> str:
        if turn.game == "arcomage":
            return linear_move(hand_outcomes(turn), turn.legal)
        state, policy = imagine(turn), _greedy_policy(game_of(turn), seating_of(turn))
        return state.move_name(policy(state, chance_of(turn), turn.seat))


def native_policy(bot: str, game: Game, seat_count: int = 2) -> Policy | None:
    """Return a function that makes a baseline's choice straight from the true state.

    That is far faster than going through a view. Returns None for other bots, and wherever hidden
    information could change the choice.
    """
    if bot == "random":
        return _random_policy
    if bot == "greedy" and game.id in _GREEDY_IGNORES_SECRETS:
        return _greedy_policy(game, Seating(seat_count))
    return None


def _random_policy(state: State, chance: Chance, seat: int | None = None) -> int:
    moves = state.moves() if seat is None else moves_of(state, seat)
    return moves[chance.below(len(moves))]


def _greedy_policy(game: Game, seating: Seating) -> Policy:
    if game.id == "arcomage":
        return _linear_policy(game)
    evaluator: Evaluator
    if game.id == "token-battle":
        evaluator = IncomeGap(seating)
    else:
        evaluator = OutcomeEvaluator(game.evaluator(), seating)

    def policy(state: State, chance: Chance, seat: int | None = None) -> int:
        if seat is None or not is_simultaneous(state):
            return best_next_move(state, evaluator, chance)
        values = step_values(state, seat, evaluator, chance, seating)
        top = max(values.values())
        best = [move for move in values if values[move] == top]
        return best[chance.below(len(best))]

    return policy


@lru_cache(maxsize=2)
def _linear_policy(game: Game) -> Policy:
    """Return `greedy` for Arcomage. Equal outcomes of a card recur, so their values are kept."""
    known: dict[object, dict[str, float]] = {}

    def policy(state: State, chance: Chance, seat: int | None = None) -> int:
        table, values = cast(ArcomageState, state), dict[str, float]()
        before, mover = table.castles, table.to_move
        for card in table.hands[mover]:
            card.play(after := before.copy(), mover)
            key = card, mover, after.gains_since(before), card.shortfall(before, mover)
            if after.outcome():
                values |= move_values(card_outcome(card, before, mover))
            elif key in known:
                values |= known[key]
            else:
                values |= known.setdefault(key, move_values(card_outcome(card, before, mover)))
        if len(known) > _MAX_KNOWN_OUTCOMES:
            known.clear()
        legal = state.legal()
        return state.moves()[legal.index(max(legal, key=values.__getitem__))]

    return policy
