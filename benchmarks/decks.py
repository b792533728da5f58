"""The generators' decks from the shipped ratios, with `greedy` on both sides."""

from itertools import combinations
from statistics import fmean

from benchmarks.reporting import SEED
from duelhall_games import FastChance, load_game
from duelhall_games.token_battle.decks import POWER
from duelhall_lab.balance.decks import Recipe, try_decks
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground

GAMES = 4000


def shared_cards(ground: Ground, recipe: Recipe) -> float:
    """The share of the smaller of two decks that is in the other too."""
    decks = [{c for stack in recipe.deck(ground, FastChance(n)) for c in stack} for n in range(40)]
    return fmean(len(a & b) / min(len(a), len(b)) for a, b in combinations(decks, 2))


def main() -> None:
    game = load_game("token-battle")
    ground, ratios = Ground.of(game), game.ratios()
    assert ratios
    random, top = Recipe("random", ratios), Recipe("top-rated", ratios)
    trials = [(Recipe("synergy", ratios, power), random) for power in (1, POWER)]
    trials += [(Recipe("counter", ratios, power), random) for power in (1, POWER)]
    trials += [(top, random), (Recipe("counter", ratios, POWER), top)]
    with Crew() as crew:
        for ours, theirs in trials:
            score = try_decks(ground, ours, theirs, GAMES, SEED, crew)
            alike = f"; {shared_cards(ground, ours):.0%} of cards shared" * (ours.kind != "counter")
            print(
                f"{ours.kind}, power {ours.power}, against {theirs.kind}: {score}{alike}",
                flush=True,
            )


if __name__ == "__main__":
    main()
