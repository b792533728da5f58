"""Tests three disputed claims about cards, by playing a position on both ways with one seed."""

import math
from collections.abc import Iterable, Iterator
from statistics import fmean, stdev
from typing import NamedTuple

from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_games import Chance, FastChance, Game, State
from duelhall_protocol.scoring import Z_95

_DAMAGE = 5
_SAMPLE_EVERY = 8  # Only one position in so many is tested, as neighbours are much alike.


class Finding(NamedTuple):
    gain: float
    """How much more often the claim's first way wins than its second."""

    error: float
    """Half of the 95% interval, over games."""

    @property
    def verdict(self) -> str:
        return "unsettled" if abs(self.gain) <= self.error else "true" if self.gain > 0 else "false"


def measure_gains(game: Game, seeds: Iterable[int]) -> dict[str, list[float]]:
    """Play a game for each seed, and return each claim's mean gain in each game."""
    gains: dict[str, list[float]] = {}
    for seed in seeds:
        in_game: dict[str, list[float]] = {}
        for claim, gain in _gains_in_game(game, FastChance(seed)):
            in_game.setdefault(claim, []).append(gain)
        for claim, samples in in_game.items():
            gains.setdefault(claim, []).append(fmean(samples))
    return gains


def judge_claims(gains: dict[str, list[float]]) -> dict[str, Finding]:
    return {
        claim: Finding(
            fmean(means), Z_95 * stdev(means) / math.sqrt(len(means)) if means[1:] else 1
        )
        for claim, means in sorted(gains.items())
    }


def _gains_in_game(game: Game, chance: Chance) -> Iterator[tuple[str, float]]:
    """Play one game, looking one move ahead, and yield the gains at some of its positions."""
    evaluator = OutcomeEvaluator(game.evaluator())
    state = game.new_state(game.options(), [None, None], chance)
    while state.result is None:
        if chance.below(_SAMPLE_EVERY) == 0:
            yield from _gains_at(game, state, evaluator, chance)
        state.play(best_next_move(state, evaluator, chance), chance)


def _gains_at(
    game: Game, state: State, evaluator: OutcomeEvaluator, chance: Chance
) -> Iterator[tuple[str, float]]:
    seed = chance.below(2**30)

    def points(start: State, first: str | None = None) -> float:
        playout, rng = start.copy(), FastChance(seed)
        if first:
            playout.apply(first, rng)
        while playout.result is None:
            playout.play(best_next_move(playout, evaluator, rng), rng)
        return evaluator.win_probability(playout, state.to_move)

    legal = state.legal()
    cards = [move[5:] for move in legal if move[:5] == "play:" and f"discard:{move[5:]}" in legal]
    if cards:
        card = cards[chance.below(len(cards))]
        yield (
            "playing over discarding",
            points(state, f"play:{card}") - points(state, f"discard:{card}"),
        )
    wall = state.position()["players"][1 - state.to_move]["wall"]
    direct = points(_with_enemy_damaged(game, state, max(0, _DAMAGE - wall), _DAMAGE))
    yield "direct over tower damage", direct - points(_with_enemy_damaged(game, state, _DAMAGE, 0))
    yield "direct over wall damage", direct - points(_with_enemy_damaged(game, state, 0, _DAMAGE))


def _with_enemy_damaged(game: Game, state: State, tower: int, wall: int) -> State:
    position = state.position()
    enemy = position["players"][1 - state.to_move]
    enemy["tower"], enemy["wall"] = max(0, enemy["tower"] - tower), max(0, enemy["wall"] - wall)
    return game.from_position(position, game.options())
