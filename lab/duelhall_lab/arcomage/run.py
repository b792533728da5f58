"""Runs `lab prices`: plays the games that count victories and test the claims, and reports."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import ClassVar, cast

from duelhall_bots.arcomage.scorer.parameters import FITTED
from duelhall_bots.parameter_files import ParameterFile
from duelhall_games import Json, Parameter, load_game
from duelhall_games.arcomage import Arcomage
from duelhall_lab.arcomage.claims import judge_claims, measure_gains
from duelhall_lab.arcomage.prices import bargains, fit_prices, paybacks, undetermined_effects
from duelhall_lab.execution.checkpoints import Checkpointer, RunState
from duelhall_lab.execution.executor import JobExecutor, batches
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.games import play_game
from duelhall_lab.play.seeds import derive_seed

_BATCH_GAMES = 100
_VICTORIES = ("destruction", "tower", "resources")


class PricesState(RunState, frozen=True):
    OUTPUT_FILES: ClassVar = ("scorer.toml", "prices.json")

    victories: Counter[str] = Counter()  # noqa: RUF012
    gains: dict[str, list[float]] = {}  # noqa: RUF012
    """For each claim, its mean gain in each game."""


def run_prices(
    game: Arcomage, games: int, seed: int, out: Path, executor: JobExecutor
) -> Json | None:
    """Play the games, and return what `prices.json` holds, or None after Ctrl-C."""
    config = GameConfig.of(game)
    settings = config.describe() | {"seed": seed}
    with Checkpointer(out, "prices", settings, PricesState(), games) as run:
        parts = batches(run.state.done, games, _BATCH_GAMES)
        for new in executor.run(partial(_play_batch, config, seed, part) for part in parts):
            old = run.state
            claims = sorted(old.gains.keys() | new.gains.keys())
            gains = {claim: old.gains.get(claim, []) + new.gains.get(claim, []) for claim in claims}
            victories = old.victories + new.victories
            run.update(PricesState(done=new.done, victories=victories, gains=gains))
    return None if run.was_interrupted else _results(game, run.state)


def _play_batch(config: GameConfig, seed: int, numbers: range) -> PricesState:
    """Measure the claims, and count the victories of `greedy` against itself in each tavern."""
    gains = measure_gains(config.game, (derive_seed(seed, "claims", n) for n in numbers))
    taverns, victories = config.game.option_choices()["tavern"], Counter[str]()
    for number in numbers:
        in_tavern = config._replace(option_items=(("tavern", taverns[number % len(taverns)]),))
        outcome = play_game(in_tavern, ["greedy"] * 2, [None, None], derive_seed(seed, number))
        victories[outcome.result.reason] += 1
    return PricesState(done=numbers.stop, victories=victories, gains=gains)


def _results(game: Arcomage, state: PricesState) -> Json:
    prices = fit_prices(game.pool, fit_prices(cast(Arcomage, load_game(game.id)).pool))
    decided = max(1, sum(state.victories[victory] for victory in _VICTORIES))
    return {
        "games": state.done,
        "prices": prices,
        "unsettled": undetermined_effects(game.pool),
        "bargains": bargains(game.pool, prices),
        "paybacks": dict(sorted(paybacks(game.pool, prices).items(), key=lambda each: each[1])),
        "victories": {victory: state.victories[victory] / decided for victory in _VICTORIES},
        "claims": {
            claim: {**finding._asdict(), "verdict": finding.verdict}
            for claim, finding in judge_claims(state.gains).items()
        },
    }


def scorer_file(results: Json) -> str:
    """Return the text of a parameter file that makes `scorer` play by these results."""
    fitted = {f"price-{effect}": price for effect, price in results["prices"].items()}
    fitted |= {f"share-{victory}": share for victory, share in results["victories"].items()}
    rounded = {name: round(value, 3) for name, value in fitted.items()}
    file = ParameterFile(bot="scorer", game=Arcomage.id, parameters=rounded)
    return file.text({name: Parameter(0, meaning) for name, meaning in FITTED.items()})
