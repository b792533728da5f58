"""The bot `novice`, for someone's first game."""

from collections.abc import Collection

from duelhall import Turn
from duelhall_bots.sampling_bot import EVALUATOR, SAMPLE, SamplingBot
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.step_values import step_values
from duelhall_bots.turn_state import chance_of, game_of, imagine, seating_of


class Novice(SamplingBot):
    """Plays to stay a little behind, so that a beginner has a game and wins it."""

    def needs(self) -> Collection[str]:
        return SAMPLE, EVALUATOR

    def choose(self, turn: Turn) -> str:
        state, chance, seating = imagine(turn), chance_of(turn), seating_of(turn)
        evaluator = OutcomeEvaluator(game_of(turn).evaluator(), seating)
        values = step_values(state, turn.seat, evaluator, chance, seating)
        behind = [move for move in values if values[move] < 0]
        # Among the moves that leave it behind, any but the worst; failing that, the least good.
        ranked = sorted(behind, key=values.__getitem__)[len(behind) // 3 :]
        move = turn.rng.choice(ranked) if ranked else min(values, key=values.__getitem__)
        return state.move_name(move)
