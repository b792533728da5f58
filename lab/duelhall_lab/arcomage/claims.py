"""Three disputed claims about cards, each settled by playing on both ways with the same luck."""

import math
from collections.abc import Iterable, Iterator
from statistics import fmean, stdev
from typing import NamedTuple

from duelhall_bots.search.judge import Judge
from duelhall_bots.search.lookahead import best_next_move
from duelhall_games import Chance, FastChance, Game, State

DAMAGE = 5
_SAMPLED = 8  # One position in so many, as neighbours are much alike.


class Finding(NamedTuple):
    gain: float
    """In the chance of winning, by the first way over the second."""

    error: float
    """Half of the 95% interval, over games."""

    @property
    def verdict(self) -> str:
        return "unsettled" if abs(self.gain) <= self.error else "true" if self.gain > 0 else "false"


def gains_in(game: Game, seeds: Iterable[int]) -> dict[str, list[float]]:
    """Each game's mean for each claim. Both sides look one move ahead."""
    gains: dict[str, list[float]] = {}
    for seed in seeds:
        in_game: dict[str, list[float]] = {}
        for claim, gain in _trials(game, FastChance(seed)):
            in_game.setdefault(claim, []).append(gain)
        for claim, its_gains in in_game.items():
            gains.setdefault(claim, []).append(fmean(its_gains))
    return gains


def findings(gains: dict[str, list[float]]) -> dict[str, Finding]:
    return {
        claim: Finding(fmean(its), 1.96 * stdev(its) / math.sqrt(len(its)) if its[1:] else 1)
        for claim, its in sorted(gains.items())
    }


def _trials(game: Game, chance: Chance) -> Iterator[tuple[str, float]]:
    judge, state = Judge(game.evaluator()), game.new_state(game.options(), [None, None], chance)
    while state.result is None:
        if chance.below(_SAMPLED) == 0:
            yield from _compared(game, state, judge, chance)
        state.play(best_next_move(state, judge, chance), chance)


def _compared(
    game: Game, state: State, judge: Judge, chance: Chance
) -> Iterator[tuple[str, float]]:
    luck = chance.below(2**30)

    def points(start: State, first: str | None = None) -> float:
        rest, dice = start.copy(), FastChance(luck)
        if first:
            rest.apply(first, dice)
        while rest.result is None:
            rest.play(best_next_move(rest, judge, dice), dice)
        return judge.chance(rest, state.to_move)

    legal = state.legal()
    cards = [move[5:] for move in legal if move[:5] == "play:" and f"discard:{move[5:]}" in legal]
    if cards:
        card = cards[chance.below(len(cards))]
        yield (
            "playing over discarding",
            points(state, f"play:{card}") - points(state, f"discard:{card}"),
        )
    wall = state.position()["players"][1 - state.to_move]["wall"]
    direct = points(_damaged(game, state, max(0, DAMAGE - wall), DAMAGE))
    yield "direct over tower damage", direct - points(_damaged(game, state, DAMAGE, 0))
    yield "direct over wall damage", direct - points(_damaged(game, state, 0, DAMAGE))


def _damaged(game: Game, state: State, tower: int, wall: int) -> State:
    position = state.position()
    enemy = position["players"][1 - state.to_move]
    enemy["tower"], enemy["wall"] = max(0, enemy["tower"] - tower), max(0, enemy["wall"] - wall)
    return game.from_position(position, game.options())
