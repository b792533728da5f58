"""How the generators' decks fare."""

from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias, cast

from duelhall_games import BadRules, Chance, Deck, FastChance, Game, Ratios, game_from_rules
from duelhall_games.pools import MOST_BYTES, read_pool
from duelhall_games.token_battle.decks import StackedDecks
from duelhall_lab.balance.selfplay import Balance, card_ids
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, lots, play, points, seed_for
from duelhall_lab.work.notebook import read_run
from duelhall_lab.work.rates import Rate
from duelhall_protocol import DuelhallError

Kind: TypeAlias = Literal["random", "synergy", "counter", "top-rated"]


class Recipe(NamedTuple):
    kind: Kind
    ratios: Ratios
    power: float | None = None

    def deck(self, ground: Ground, chance: Chance, rival: Deck | None = None) -> Deck:
        rules = cast(StackedDecks, ground.game.decks)
        if self.kind == "random":
            return rules.random(chance)
        if self.kind == "top-rated":
            return rules.top_rated(self.ratios, chance)
        against = rival if self.kind == "counter" else None
        return rules.generate(self.ratios, chance, power=self.power, against=against)


def read_ratios(game: Game, run: Path | None) -> tuple[Game, Ratios | None]:
    """A run's pool and its ratios, or else the shipped ones."""
    if run is None:
        return game, game.ratios()
    _, work = read_run(run, "balance", Balance)
    if work.rules["game"] != game.id:
        raise DuelhallError(f"{run} is a run of {work.rules['game']}")
    game = game_from_rules(work.rules)
    if (pool := run / "pool.csv").exists() and not _holds(pool, game):
        raise DuelhallError(f"{pool} was edited after its run; measure it with `--cards {pool}`")
    return game, work.tallies[0].ratios(game.rules_hash, card_ids(game), moving=False)


def _holds(pool: Path, game: Game) -> bool:
    try:
        with pool.open("rb") as file:
            return read_pool(game, file.read(MOST_BYTES + 1)).rules_hash == game.rules_hash
    except BadRules:
        return False


def try_decks(
    ground: Ground, ours: Recipe | Deck, theirs: Recipe | Deck, games: int, seed: int, crew: Crew
) -> Rate:
    """With `greedy` on both sides, and seats in turn. A recipe gives a new deck for each game."""
    jobs = (partial(_points, ground, ours, theirs, seed, lot) for lot in lots(0, games, 250))
    return Rate(sum(crew.run(jobs)), games)


def _points(
    ground: Ground, ours: Recipe | Deck, theirs: Recipe | Deck, seed: int, numbers: range
) -> float:
    total = 0.0
    for number in numbers:
        chance, seat = FastChance(seed_for(seed, "decks", number)), number % 2
        rival = theirs.deck(ground, chance) if isinstance(theirs, Recipe) else theirs
        own = ours.deck(ground, chance, rival) if isinstance(ours, Recipe) else ours
        decks = [rival, own] if seat else [own, rival]
        total += points(play(ground, ["greedy"] * 2, decks, seed_for(seed, number)).result, seat)
    return total
