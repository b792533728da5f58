"""`lab train`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from duelhall_cli.common import AsJson, GameOptions, read_options
from duelhall_cli.lab.shared import (
    STOPPED,
    Cards,
    GameId,
    Jobs,
    Nodes,
    Out,
    Scheduler,
    Seed,
    game_with,
    player,
    tell,
)
from duelhall_cli.printing import percent, print_json, print_table

if TYPE_CHECKING:
    from duelhall_lab.train.evolving import Evolution

app = typer.Typer(help="Tune a bot's numbers, or a script's rules, by play.")

Subject = Annotated[
    str,
    Argument(
        metavar="[BOT]", help="minimax, mcts, scorer, rulebase, or a .toml, .rules or .py file."
    ),
]
Lock = Annotated[list[str] | None, Option(metavar="NAME", help="A number to leave as it is.")]
Equal = Annotated[bool, Option("--equal", help="Start from 1 for every unlocked number.")]
Spread = Annotated[float, Option(min=0.001, max=10, help="Of a change, as a share of the number.")]
Games = Annotated[int, Option(min=2, max=10**6, help="For each candidate.")]
TestGames = Annotated[int, Option(min=2, max=10**6, help="On fresh seeds, at the end.")]

_OUT = Path("training")
_NODES = 200


@app.command()
def pbil(
    game: GameId,
    bot: Subject = "minimax",
    generations: Annotated[int, Option(min=1)] = 20,
    population: Annotated[int, Option(min=3, max=1000, help="Vectors in a generation.")] = 12,
    games: Games = 20,
    rate: Annotated[float, Option(min=0.001, max=1, help="Of learning.")] = 0.5,
    spread: Spread = 0.5,
    against: Annotated[
        str | None, Option(metavar="BOT", help="Whom they play.", show_default="their centre")
    ] = None,
    lock: Lock = None,
    equal: Equal = False,
    test_games: TestGames = 400,
    seed: Seed = 0,
    out: Out = _OUT,
    cards: Cards = None,
    option: GameOptions = None,
    nodes: Nodes = _NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Draw vectors around a centre, score them by play, and move towards the best two."""
    from duelhall_lab.train.training import train
    from duelhall_lab.work.crew import Crew
    from duelhall_lab.work.ground import described

    _check_apart(out, bot, against)
    evolution = _evolution(game, cards, option, nodes, bot, lock, equal, seed, games, spread)
    if rival := player(against) if against else None:
        evolution.ground.check(rival)
    step = partial(evolution.pbil, population=population, rate=rate, rival=rival)
    terms = {
        "method": "pbil",
        "population": population,
        "rate": rate,
        "against": rival and described(rival),
    }
    with Crew(jobs, scheduler) as crew:
        _report(
            train(evolution, terms, step, generations, test_games, out, crew, tell), out, as_json
        )


@app.command()
def clone_fight(
    game: GameId,
    bot: Subject = "minimax",
    rounds: Annotated[int, Option(min=1)] = 50,
    games: Games = 20,
    spread: Spread = 0.5,
    lock: Lock = None,
    equal: Equal = False,
    test_games: TestGames = 400,
    seed: Seed = 0,
    out: Out = _OUT,
    cards: Cards = None,
    option: GameOptions = None,
    nodes: Nodes = _NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Mutate the unlocked numbers, play the mutant against the original, and keep the winner."""
    from duelhall_lab.train.training import train
    from duelhall_lab.work.crew import Crew

    _check_apart(out, bot)
    evolution = _evolution(game, cards, option, nodes, bot, lock, equal, seed, games, spread)
    terms, step = {"method": "clone-fight"}, evolution.clone_fight
    with Crew(jobs, scheduler) as crew:
        _report(train(evolution, terms, step, rounds, test_games, out, crew, tell), out, as_json)


@app.command()
def dynamic(
    game: GameId,
    bot: Annotated[
        str | None,
        Argument(
            help="A script, or a bot with an evaluator.",
            show_default="Arcomage's rulebases, or rulebase",
        ),
    ] = None,
    against: Annotated[
        list[str] | None, Option(metavar="BOT", show_default="Arcomage's four scripts, or greedy")
    ] = None,
    tests: Annotated[int, Option(min=1, help="Fresh starts against each opponent.")] = 10,
    games: Annotated[int, Option(min=10, max=10**5, help="In each test.")] = 100,
    rules: Annotated[
        int | None, Option(min=1, help="To draw from each group.", show_default="1")
    ] = None,
    test_games: TestGames = 400,
    seed: Seed = 0,
    out: Out = _OUT,
    cards: Cards = None,
    option: GameOptions = None,
    nodes: Nodes = _NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Dynamic scripting: draw each game's rules by weight, and reward those that won."""
    from duelhall_lab.train import dynamic as method
    from duelhall_lab.train.subjects import subject_of
    from duelhall_lab.work.crew import Crew
    from duelhall_lab.work.ground import Ground

    _check_apart(out, bot, *against or [])
    ground = Ground.of(game_with(game, cards), read_options(option), nodes)
    learner, opponents = method.defaults_for(ground.game)
    ground.check(learner := player(bot) if bot else learner)
    rulebases = method.rulebases_of(subject_of(learner, ground.game), ground.game, rules)
    terms = method.Terms(
        ground,
        rulebases,
        [player(each) for each in dict.fromkeys(against or [])] or opponents,
        games,
        seed,
    )
    with Crew(jobs, scheduler) as crew:
        _report(method.run_dynamic(terms, tests, test_games, out, crew, tell), out, as_json)


def _check_apart(out: Path, *bots: str | None) -> None:
    """A run that overwrote what it starts from could not go on after Ctrl-C."""
    from duelhall_lab.train.training import BOT_FILES

    for bot in filter(None, bots):
        if Path(bot).resolve() in [out.resolve() / name for name in BOT_FILES]:
            raise typer.BadParameter(f"this would overwrite {bot}; give another --out")


def _evolution(
    game: str,
    cards: Path | None,
    options: list[str] | None,
    nodes: int,
    bot: str,
    locked: list[str] | None,
    equal: bool,
    seed: int,
    games: int,
    spread: float,
) -> "Evolution":
    from duelhall_lab.train.evolving import Evolution
    from duelhall_lab.train.subjects import subject_of
    from duelhall_lab.work.ground import Ground

    ground, locked = Ground.of(game_with(game, cards), read_options(options), nodes), locked or []
    ground.check(source := player(bot))
    subject = subject_of(source, ground.game)
    start = {name: 1.0 if equal and name not in locked else v for name, v in subject.values.items()}
    return Evolution(
        ground=ground,
        subject=subject,
        start=start,
        locked=locked,
        seed=seed,
        games=games,
        spread=spread,
    )


def _report(found: dict[str, Any] | None, out: Path, as_json: bool) -> None:
    if found is None:
        raise typer.Exit(STOPPED)
    (out / "result.json").write_text(json.dumps(found, indent=2), "utf-8")
    if as_json:
        print_json(found)
        return
    if rows := found.get("turning_points"):
        print_table(list(rows[0]), rows)
        print()
    tests = (
        {**test, "low": test["interval"][0], "high": test["interval"][1]} for test in found["tests"]
    )
    print_table(
        ["against", "games", "score", "low", "high"],
        (percent(t, "score", "low", "high") for t in tests),
    )
    print(f"The bot is {found['file']}, and its learning curve {out / 'curve.svg'}")
