"""The bot `minimax`."""

from typing import ClassVar

from duelhall import Choice, Turn
from duelhall_bots.imagination import chance_of
from duelhall_bots.search.alphabeta import AlphaBeta
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.consensus import Consensus
from duelhall_bots.search.judge import Judge
from duelhall_bots.search.searcher import Searcher, guesses_for, seconds_for, shuffled_moves


class Minimax(Searcher):
    """Alpha-beta that deepens while its budget lasts, over guesses at whatever is hidden."""

    max_depth: ClassVar[int] = 64

    def choose(self, turn: Turn) -> Choice:
        if len(turn.legal) == 1:
            return Choice(turn.legal[0], "the only move")
        budget = Budget(seconds_for(turn), turn.nodes)
        evaluator, guesses = self._evaluator(turn), guesses_for(turn)
        moves = shuffled_moves(turn, guesses)
        if guesses.certain:
            search = AlphaBeta(evaluator, chance_of(turn), turn.nodes)
            line = search.deepen(guesses[0], moves, budget, self.max_depth)
            chance = Judge(evaluator).as_chance(line.value)
        else:
            consensus = Consensus(evaluator, chance_of(turn), budget, turn.nodes)
            line = consensus.search(guesses, moves, self.max_depth)
            chance = line.value
        note = f"depth {line.depth}, {budget.nodes} nodes, chance {chance:.2f}"
        return Choice(guesses[0].move_name(line.move), note)
