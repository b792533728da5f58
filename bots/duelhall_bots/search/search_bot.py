"""What the searching bots share: an evaluator, sampled states and a budget."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Self

from duelhall import Choice, Turn
from duelhall_bots.sampling_bot import EVALUATOR, SamplingBot
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.steps import is_simultaneous, moves_of
from duelhall_bots.search.tree_search import TreeSearch, TreeSearchResult
from duelhall_bots.tunable import Tunable
from duelhall_bots.turn_state import chance_of, game_of, seating_of
from duelhall_games import Evaluator, Game, Parameter, Unsupported

# The rest of the time is for sending the move to the server.
_THINKING_FRACTION = 0.92

# A game such as Kuhn poker hides one of only two cards, so a few samples often agree by chance.
# Next to random playouts, more samples cost little.
_MANY_PROBES = 20


class SearchBot(SamplingBot, Tunable):
    """A bot that searches sampled states. Its parameters are those of its evaluator."""

    def evaluator(self, game: Game) -> Evaluator:
        """Return the evaluator to search with. Override this to use your own."""
        return game.evaluator()

    def declared(self, game: Game) -> Mapping[str, Parameter]:
        return self.evaluator(game).PARAMETERS if self._can_evaluate(game) else {}

    def tune(self, game: Game, parameters: Mapping[str, object]) -> Self:
        if reason := self.declined_games().get(game.id):
            raise Unsupported(f"this bot does not play {game.id}: {reason}")
        if parameters and not self._can_evaluate(game):
            raise Unsupported(f"this bot has no parameters in {game.id}, which has no {EVALUATOR}")
        return super().tune(game, parameters)

    def choose(self, turn: Turn) -> Choice:
        """Search within the turn's budget. The note gives the work done and the win chance."""
        if len(turn.legal) == 1:
            return Choice(turn.legal[0], "the only move")
        budget, samples = Budget(thinking_time_s(turn), turn.nodes), sample_states(turn)
        choose = self._choose_at_once if is_simultaneous(samples[0]) else self._choose_alone
        return choose(turn, samples, budget)

    @abstractmethod
    def _choose_alone(self, turn: Turn, samples: SampledStates, budget: Budget) -> Choice:
        """Choose a move in a step in which no other seat moves."""

    def _choose_at_once(self, turn: Turn, samples: SampledStates, budget: Budget) -> Choice:
        """Choose a move in a simultaneous step, by default with the tree search."""
        search = self._tree_search(turn, budget)
        result = search.search_at_once(samples, turn.seat, shuffled_moves(turn, samples))
        return tree_search_choice(result, samples)

    def _tree_search(self, turn: Turn, budget: Budget) -> TreeSearch:
        return TreeSearch(self._evaluator(turn), chance_of(turn), budget, seating_of(turn))

    @property
    def _has_own_evaluator(self) -> bool:
        return getattr(self.evaluator, "__func__", None) is not SearchBot.evaluator

    def _can_evaluate(self, game: Game) -> bool:
        return game.has_evaluator or self._has_own_evaluator

    def _evaluator(self, turn: Turn) -> Evaluator | None:
        if not self._can_evaluate(game := game_of(turn)):
            return None
        evaluator = self.evaluator(game)
        return evaluator.tuned(self.parameters) if self.parameters else evaluator


def thinking_time_s(turn: Turn) -> float:
    return _THINKING_FRACTION * turn.budget


def sample_states(turn: Turn) -> SampledStates:
    game = game_of(turn)
    samples = game.samples(turn.view, turn.seen, turn.options, chance_of(turn))
    return SampledStates(samples) if game.has_evaluator else SampledStates(samples, _MANY_PROBES)


def shuffled_moves(turn: Turn, samples: SampledStates) -> list[int]:
    """Return the legal moves in random order, so that ties are broken at random."""
    moves = moves_of(samples[0], turn.seat)
    turn.rng.shuffle(moves)
    return moves


def tree_search_choice(result: TreeSearchResult, samples: SampledStates) -> Choice:
    note = f"{result.simulations} simulations, chance {result.win_probability:.2f}"
    return Choice(samples[0].move_name(result.move), note)
