"""The `lab train` commands, one for each method of training."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from duelhall_cli.common import AsJson, GameOptions, read_options
from duelhall_cli.lab.shared import (
    Cards,
    GameId,
    Jobs,
    Nodes,
    Out,
    Scheduler,
    Seed,
    game_with,
)
from duelhall_cli.lab.training_shared import DEFAULT_OUT, TestGames, check_can_write, report

if TYPE_CHECKING:
    from duelhall_lab.train.evolution import Evolution

app = typer.Typer(help="Tune a bot's numbers, or a script's rules, by play.")

TrainedBot = Annotated[
    str,
    Argument(
        metavar="[BOT]",
        help="minimax, mcts, scorer, rulebase, or a .toml, .rules or .py bot, "
        "which may be in a folder or a zip.",
    ),
]
Lock = Annotated[list[str] | None, Option(metavar="NAME", help="A number to leave as it is.")]
Equal = Annotated[bool, Option("--equal", help="Start from 1 for every unlocked number.")]
Spread = Annotated[float, Option(min=0.001, max=10, help="Of a change, as a share of the number.")]
Games = Annotated[int, Option(min=2, max=10**6, help="For each candidate.")]

_DEFAULT_NODES = 200


@app.command()
def pbil(
    game: GameId,
    bot: TrainedBot = "minimax",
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
    out: Out = DEFAULT_OUT,
    cards: Cards = None,
    option: GameOptions = None,
    nodes: Nodes = _DEFAULT_NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Draw vectors around a centre, score them by play, and move towards the best two."""
    from duelhall_lab.execution.executor import JobExecutor
    from duelhall_lab.play.bots import describe_bot, pin_bot
    from duelhall_lab.play.games import check_bots
    from duelhall_lab.train.run import train

    check_can_write(out, bot, against)
    evolution = _evolution(game, cards, option, nodes, bot, lock, equal, seed, games, spread)
    if opponent := pin_bot(against) if against else None:
        check_bots(evolution.config, opponent)
    step = partial(evolution.pbil, population=population, rate=rate, opponent=opponent)
    described = opponent and describe_bot(opponent)
    method = {"method": "pbil", "population": population, "rate": rate, "against": described}
    with JobExecutor(jobs, scheduler) as executor:
        result = train(evolution, method, step, generations, test_games, out, executor, opponent)
    report(result, out, as_json)


@app.command()
def clone_fight(
    game: GameId,
    bot: TrainedBot = "minimax",
    rounds: Annotated[int, Option(min=1)] = 50,
    games: Games = 20,
    spread: Spread = 0.5,
    lock: Lock = None,
    equal: Equal = False,
    test_games: TestGames = 400,
    seed: Seed = 0,
    out: Out = DEFAULT_OUT,
    cards: Cards = None,
    option: GameOptions = None,
    nodes: Nodes = _DEFAULT_NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Mutate the unlocked numbers, play the mutant against the original, and keep the winner."""
    from duelhall_lab.execution.executor import JobExecutor
    from duelhall_lab.train.run import train

    check_can_write(out, bot)
    evolution = _evolution(game, cards, option, nodes, bot, lock, equal, seed, games, spread)
    method, step = {"method": "clone-fight"}, evolution.clone_fight
    with JobExecutor(jobs, scheduler) as executor:
        result = train(evolution, method, step, rounds, test_games, out, executor)
    report(result, out, as_json)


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
    out: Out = DEFAULT_OUT,
    cards: Cards = None,
    option: GameOptions = None,
    nodes: Nodes = _DEFAULT_NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Dynamic scripting: draw each game's rules by weight, and reward those that won."""
    from duelhall_lab.execution.executor import JobExecutor
    from duelhall_lab.play.bots import pin_bot
    from duelhall_lab.play.config import GameConfig
    from duelhall_lab.play.games import check_bots
    from duelhall_lab.train.dynamic import DynamicConfig, run_dynamic
    from duelhall_lab.train.rulebases import default_bots, rulebases_of
    from duelhall_lab.train.trainables import trainable_of

    check_can_write(out, bot, *against or [])
    game_config = GameConfig.of(game_with(game, cards), read_options(option), nodes)
    learner, opponents = default_bots(game_config.game)
    check_bots(game_config, learner := pin_bot(bot) if bot else learner)
    trainable = trainable_of(learner, game_config.game)
    rulebases = rulebases_of(trainable, game_config.game, rules)
    start = trainable.bot(trainable.values)
    opponents = [pin_bot(each) for each in dict.fromkeys(against or [])] or opponents
    config = DynamicConfig(game_config, rulebases, opponents, games, seed)
    with JobExecutor(jobs, scheduler) as executor:
        result = run_dynamic(config, start, tests, test_games, out, executor)
    report(result, out, as_json)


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
    from duelhall_lab.play.bots import pin_bot
    from duelhall_lab.play.config import GameConfig
    from duelhall_lab.play.games import check_bots
    from duelhall_lab.train.evolution import Evolution
    from duelhall_lab.train.trainables import trainable_of

    config = GameConfig.of(game_with(game, cards), read_options(options), nodes)
    check_bots(config, source := pin_bot(bot))
    trainable, locked = trainable_of(source, config.game), locked or []
    start = {n: 1.0 if equal and n not in locked else v for n, v in trainable.values.items()}
    return Evolution(config, trainable, start, locked, seed, games, spread)
