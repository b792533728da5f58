"""`lab prices`: the fit, and the games that it takes to count victories and settle the claims."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar, cast

from duelhall_bots.arcomage.scorer.parameters import FITTED
from duelhall_bots.parameter_files import ParameterFile
from duelhall_games import Json, Parameter, load_game
from duelhall_games.arcomage import Arcomage
from duelhall_lab.arcomage.claims import findings, gains_in
from duelhall_lab.arcomage.prices import bargains, fit_prices, paybacks, unsettled
from duelhall_lab.arcomage.victories import count_victories, shares
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, lots, seed_for
from duelhall_lab.work.notebook import Notebook, Work

_LOT = 100


class Appraisal(Work, frozen=True):
    FILES: ClassVar = ("scorer.toml", "prices.json")

    victories: Counter[str] = Counter()  # noqa: RUF012
    gains: dict[str, list[float]] = {}  # noqa: RUF012
    """For each claim, the mean in each game."""


def appraise(
    ground: Ground, games: int, seed: int, out: Path, crew: Crew, tell: Callable[[str], None]
) -> Notebook[Appraisal]:
    terms = ground.described() | {"seed": seed}
    with Notebook(out, "prices", terms, Appraisal(), games, tell) as notebook:
        jobs = (partial(_play, ground, seed, lot) for lot in lots(notebook.work.done, games, _LOT))
        for lot in crew.run(jobs):
            work = notebook.work
            claims = sorted(work.gains.keys() | lot.gains.keys())
            gains = {
                claim: work.gains.get(claim, []) + lot.gains.get(claim, []) for claim in claims
            }
            notebook.note(
                Appraisal(done=lot.done, victories=work.victories + lot.victories, gains=gains)
            )
    return notebook


def _play(ground: Ground, seed: int, numbers: range) -> Appraisal:
    gains = gains_in(ground.game, (seed_for(seed, "claims", number) for number in numbers))
    return Appraisal(
        done=numbers.stop, victories=count_victories(ground, seed, numbers), gains=gains
    )


def results(game: Arcomage, work: Appraisal) -> Json:
    prices = fit_prices(game.pool, fit_prices(cast(Arcomage, load_game(game.id)).pool))
    return {
        "games": work.done,
        "prices": prices,
        "unsettled": unsettled(game.pool),
        "bargains": bargains(game.pool, prices),
        "paybacks": dict(sorted(paybacks(game.pool, prices).items(), key=lambda each: each[1])),
        "victories": shares(work.victories),
        "claims": {
            claim: {**finding._asdict(), "verdict": finding.verdict}
            for claim, finding in findings(work.gains).items()
        },
    }


def scorer_file(found: Json) -> str:
    fitted = {f"price-{effect}": price for effect, price in found["prices"].items()}
    fitted |= {f"share-{victory}": share for victory, share in found["victories"].items()}
    rounded = {name: round(value, 3) for name, value in fitted.items()}
    file = ParameterFile(bot="scorer", game=Arcomage.id, parameters=rounded)
    return file.text({name: Parameter(0, meaning) for name, meaning in FITTED.items()})
