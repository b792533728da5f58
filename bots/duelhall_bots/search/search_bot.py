"""What the searching bots share: an evaluator, sampled states and a budget."""

from collections.abc import Mapping

from duelhall import Turn
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.tunable import Tunable
from duelhall_bots.turn_state import chance_of, game_of
from duelhall_games import Evaluator, Game, Parameter

# The rest of the time is for sending the move to the server.
_THINKING_FRACTION = 0.92


class SearchBot(Tunable):
    """A bot that searches with an evaluator, whose parameters are the bot's."""

    def evaluator(self, game: Game) -> Evaluator:
        """Return the evaluator to search with. Override this to use your own."""
        return game.evaluator()

    def declared(self, game: Game) -> Mapping[str, Parameter]:
        return self.evaluator(game).PARAMETERS

    def _evaluator(self, turn: Turn) -> Evaluator:
        evaluator = self.evaluator(game_of(turn))
        return evaluator.tuned(self.parameters) if self.parameters else evaluator


def thinking_time_s(turn: Turn) -> float:
    return _THINKING_FRACTION * turn.budget


def sample_states(turn: Turn) -> SampledStates:
    return SampledStates(game_of(turn).samples(turn.view, turn.seen, turn.options, chance_of(turn)))


def shuffled_moves(turn: Turn, samples: SampledStates) -> list[int]:
    """Return the legal moves in random order, so that ties are broken at random."""
    moves = samples[0].moves()
    turn.rng.shuffle(moves)
    return moves
