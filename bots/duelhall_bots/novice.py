"""The bot `novice`, for someone's first game."""

from duelhall import Bot, Turn
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.turn_state import chance_of, game_of, imagine


class Novice(Bot):
    """Plays to stay a little behind, so that a beginner has a game and wins it."""

    def choose(self, turn: Turn) -> str:
        state, chance = imagine(turn), chance_of(turn)
        evaluator = OutcomeEvaluator(game_of(turn).evaluator())

        def value(move: int) -> float:
            after = state.copy()
            after.play(move, chance)
            return evaluator.value(after, turn.seat)

        values = {move: value(move) for move in state.moves()}
        behind = [move for move in values if values[move] < 0]
        # Among the moves that leave it behind, any but the worst; failing that, the least good.
        ranked = sorted(behind, key=values.__getitem__)[len(behind) // 3 :]
        move = turn.rng.choice(ranked) if ranked else min(values, key=values.__getitem__)
        return state.move_name(move)
