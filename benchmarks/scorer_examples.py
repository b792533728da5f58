"""Makes the examples that `fit_scorer` learns from: positions, with the value of every move.

The positions come from `scorer`'s games against itself. In the playouts, both players look one move
ahead with Arcomage's default evaluator, which also judges the position where a playout stops.
"""

from collections.abc import Iterator
from typing import NamedTuple, cast

from duelhall_bots.arcomage.scorer.chooser import Chooser
from duelhall_bots.arcomage.scorer.situation import Situation, ViewReader
from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_games import Chance, FastChance
from duelhall_games.arcomage import Arcomage
from duelhall_games.arcomage.state import ArcomageState
from duelhall_lab.play.seeds import derive_seed

_PLAYOUTS = 12

# Turns and not moves, or else a free move would change who is to move when the playout stops.
_PLAYOUT_TURNS = 4


class Example(NamedTuple):
    situation: Situation
    values: dict[str, float]
    """The mover's chance of winning after each legal move."""


def make_examples(game: Arcomage, player: Chooser, seed: int, games: int) -> Iterator[Example]:
    """Yield examples from `player`'s games. Every third game is in a random tavern."""
    reader, evaluator = ViewReader(game), OutcomeEvaluator(game.evaluator())
    taverns = game.option_choices()["tavern"]
    for number in range(games):
        chance = FastChance(derive_seed(seed, number))
        is_varied = number % 3 == 0
        options = game.options({"tavern": taverns[chance.below(len(taverns))]} if is_varied else {})
        state = cast(ArcomageState, game.new_state(options, [None, None], chance))
        while state.result is None:
            view = game.view(state.position(), state.to_move, options)
            situation = reader.read(view, state.to_move, state.castles.tavern)
            # Neighbouring positions are much alike, and the other taverns' games are longer.
            if chance.below(4 if is_varied else 2) == 0:
                playout_chance = FastChance(derive_seed(seed, number, state.turn))
                yield Example(situation, _move_values(state, evaluator, playout_chance))
            state.apply(player.ranked_moves(situation)[0].name(situation), chance)


def _move_values(
    state: ArcomageState, evaluator: OutcomeEvaluator, chance: Chance
) -> dict[str, float]:
    """Average short playouts after each move. All moves get the same guesses at hidden cards."""
    mover, totals = state.to_move, dict.fromkeys(state.moves(), 0.0)
    for _ in range(_PLAYOUTS):
        guess = state.redeal(1 - mover, chance)
        for move in totals:
            playout = guess.copy()
            playout.play(move, chance)
            for turn in range(_PLAYOUT_TURNS):
                while playout.result is None and playout.to_move == (mover + turn) % 2:
                    playout.play(best_next_move(playout, evaluator, chance), chance)
            totals[move] += evaluator.win_probability(playout, mover)
    return {state.move_name(move): total / _PLAYOUTS for move, total in totals.items()}
