"""Draws decks from the cards' ratios, and measures how they score."""

from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, cast

from duelhall_games import (
    BadRules,
    Chance,
    Deck,
    FastChance,
    Game,
    Ratios,
    game_from_rules,
    load_game,
)
from duelhall_games.cards.named_pools import named_pool, pool_names
from duelhall_games.cards.pool_files import MAX_POOL_BYTES, read_pool
from duelhall_games.token_battle.decks import TokenBattleDeckRules
from duelhall_lab.balance.state import BalanceState
from duelhall_lab.execution.checkpoints import read_run
from duelhall_lab.execution.executor import JobExecutor, batches
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.games import play_game
from duelhall_lab.play.seeds import derive_seed
from duelhall_lab.stats.rates import Rate
from duelhall_protocol import DuelhallError

_BATCH_GAMES = 250


class DeckGenerator(NamedTuple):
    """A way of drawing decks. `power` is how far it trusts the ratios; None is the game's own."""

    kind: Literal["random", "synergy", "counter", "top-rated"]
    ratios: Ratios
    power: float | None = None

    def deck(self, game: Game, chance: Chance, opponent: Deck | None = None) -> Deck:
        rules = cast(TokenBattleDeckRules, game.decks)
        if self.kind == "random":
            return rules.random(chance)
        if self.kind == "top-rated":
            return rules.top_rated(self.ratios, chance)
        against = opponent if self.kind == "counter" else None
        return rules.generate(self.ratios, chance, power=self.power, against=against)


def read_ratios(game: Game, run: Path | None) -> tuple[Game, Ratios | None]:
    """Return a run's game and its ratios or, without a run, this game and its shipped ones."""
    if run is None:
        built_in = (named_pool(load_game(game.id), name) for name in pool_names(game))
        same = (pool.ratios for pool in built_in if pool.game.rules_hash == game.rules_hash)
        return game, next(same, None)
    _, state = read_run(run, "balance", BalanceState)
    if state.rules["game"] != game.id:
        raise DuelhallError(f"{run} is a run of {state.rules['game']}")
    game = game_from_rules(state.rules)
    if (pool := run / "pool.csv").exists() and not _is_pool_of(pool, game):
        raise DuelhallError(f"{pool} was edited after its run; measure it with `--cards {pool}`")
    return game, state.ratios(game)


def _is_pool_of(pool: Path, game: Game) -> bool:
    try:
        with pool.open("rb") as file:
            return read_pool(game, file.read(MAX_POOL_BYTES + 1)).rules_hash == game.rules_hash
    except BadRules:
        return False


def score_decks(
    config: GameConfig,
    ours: DeckGenerator | Deck,
    theirs: DeckGenerator | Deck,
    games: int,
    seed: int,
    executor: JobExecutor,
) -> Rate:
    """Return the score of `ours`, with `greedy` playing both sides and changing seats each game."""
    play = partial(_play_batch, config, ours, theirs, seed)
    jobs = (partial(play, batch) for batch in batches(0, games, _BATCH_GAMES))
    return Rate(sum(executor.run(jobs)), games)


def _play_batch(
    config: GameConfig,
    ours: DeckGenerator | Deck,
    theirs: DeckGenerator | Deck,
    seed: int,
    numbers: range,
) -> float:
    points = 0.0
    for number in numbers:
        chance, seat = FastChance(derive_seed(seed, "decks", number)), number % 2
        other = theirs.deck(config.game, chance) if isinstance(theirs, DeckGenerator) else theirs
        own = ours.deck(config.game, chance, other) if isinstance(ours, DeckGenerator) else ours
        decks = [other, own] if seat else [own, other]
        points += play_game(config, ["greedy"] * 2, decks, derive_seed(seed, number)).points(seat)
    return points
