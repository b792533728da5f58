"""Lists the checks, and runs them on a game."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from duelhall.tracebacks import where_raised
from duelhall_games import Game
from duelhall_games.play import BrokenRulesError
from duelhall_lab.conformance import positions, rules
from duelhall_lab.conformance.sampling import ContractError, NotApplicableError, Sample
from duelhall_lab.conformance.secrets import secrets

CHECKS: list[Callable[[Sample], None]] = [
    rules.declarations,
    rules.endings,
    rules.guide,
    rules.legal_moves,
    rules.events,
    rules.illegal_names,
    rules.illegal_numbers,
    rules.repeatability,
    rules.departures,
    rules.cards,
    rules.seen,
    rules.evaluator,
    positions.round_trips,
    positions.copies,
    positions.keys,
    positions.samples,
    positions.damaged_positions,
    secrets,
]


class Verdict(NamedTuple):
    """The outcome of one check. `detail` is what holds, what is wrong, or what the game lacks."""

    check: str
    outcome: Literal["pass", "fail", "skip"]
    detail: str


def check_game(game: Game, seed: int = 0) -> Iterator[Verdict]:
    """Run every check on random games from this seed."""
    sample = Sample(game, seed)
    for check in CHECKS:
        yield run_check(check, sample)


def run_check(check: Callable[[Sample], None], sample: Sample) -> Verdict:
    name = check.__name__.replace("_", "-")
    try:
        check(sample)
    except NotApplicableError as lack:
        return Verdict(name, "skip", f"The game has no {lack}.")
    except (ContractError, BrokenRulesError) as problem:
        return Verdict(name, "fail", str(problem))
    except Exception as error:
        return Verdict(name, "fail", ": ".join(filter(None, [where_raised(error), repr(error)])))
    return Verdict(name, "pass", check.__doc__ or "")
