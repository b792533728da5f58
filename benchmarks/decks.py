"""Scores each generator's decks from the shipped ratios, with `greedy` on both sides."""

from itertools import combinations
from statistics import fmean

from benchmarks.reporting import SEED
from duelhall_games import FastChance, Game, load_game
from duelhall_games.token_battle.decks import DEFAULT_POWER
from duelhall_lab.balance.decks import DeckGenerator, score_decks
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.config import GameConfig

GAMES = 4000


def shared_cards(game: Game, generator: DeckGenerator) -> float:
    """Return the mean share of the smaller of two decks that is also in the other."""
    decks = [{c for stack in generator.deck(game, FastChance(n)) for c in stack} for n in range(40)]
    return fmean(len(a & b) / min(len(a), len(b)) for a, b in combinations(decks, 2))


def main() -> None:
    game = load_game("token-battle")
    config, ratios = GameConfig.of(game), game.ratios()
    assert ratios
    random, top = DeckGenerator("random", ratios), DeckGenerator("top-rated", ratios)
    trials = [(DeckGenerator("synergy", ratios, power), random) for power in (1, DEFAULT_POWER)]
    trials += [(DeckGenerator("counter", ratios, power), random) for power in (1, DEFAULT_POWER)]
    trials += [(top, random), (DeckGenerator("counter", ratios, DEFAULT_POWER), top)]
    with JobExecutor() as executor:
        for ours, theirs in trials:
            score = score_decks(config, ours, theirs, GAMES, SEED, executor)
            alike = f"; {shared_cards(game, ours):.0%} of cards shared" * (ours.kind != "counter")
            print(
                f"{ours.kind}, power {ours.power}, against {theirs.kind}: {score}{alike}",
                flush=True,
            )


if __name__ == "__main__":
    main()
