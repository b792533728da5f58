"""Plays `scorer` against itself under two sets of parameters, without a duel's views and notes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import cast

from duelhall_bots.arcomage.scorer.chooser import Chooser
from duelhall_bots.arcomage.scorer.parameters import declared
from duelhall_bots.arcomage.scorer.situation import ViewReader
from duelhall_games import FastChance
from duelhall_games.arcomage import Arcomage
from duelhall_games.arcomage.state import ArcomageState
from duelhall_games.parameters import resolve_parameters
from duelhall_lab.play.seeds import derive_seed
from duelhall_protocol.scoring import points_for


def chooser_with(game: Arcomage, parameters: Mapping[str, object]) -> Chooser:
    """Return a chooser that has the shipped parameters, except for these."""
    return Chooser(game, resolve_parameters(declared(), parameters))


def pair_scores(
    game: Arcomage, bot: Chooser, rival: Chooser, taverns: Sequence[str], pairs: int, seed: int
) -> Counter[float]:
    """Play each deal from both seats, and count how often `bot` took each share of the points."""
    reader, scores = ViewReader(game), Counter[float]()
    for number in range(pairs):
        tavern, deal = taverns[number % len(taverns)], derive_seed(seed, number)
        first = _winner(game, reader, [bot, rival], tavern, deal)
        second = _winner(game, reader, [rival, bot], tavern, deal)
        scores[(points_for(0, first) + points_for(1, second)) / 2] += 1
    return scores


def _winner(
    game: Arcomage, reader: ViewReader, choosers: Sequence[Chooser], tavern: str, seed: int
) -> int | None:
    chance, options = FastChance(seed), game.options({"tavern": tavern})
    state = cast(ArcomageState, game.new_state(options, [None, None], chance))
    while state.result is None:
        view = game.view(state.position(), state.to_move, options)
        situation = reader.read(view, state.to_move, state.castles.tavern)
        state.apply(choosers[state.to_move].ranked_moves(situation)[0].name(situation), chance)
    return state.result.winner
