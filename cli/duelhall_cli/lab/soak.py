"""The `lab soak` command, which checks a game's rules by playing many games."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from duelhall_cli.common import AsJson
from duelhall_cli.lab.shared import (
    DEFAULT_NODES,
    EXIT_INTERRUPTED,
    Bots,
    Cards,
    GameId,
    Jobs,
    Nodes,
    Out,
    Scheduler,
    Seed,
    game_with,
)
from duelhall_cli.printing import print_json


def soak(
    game: GameId,
    games: Annotated[int, Option(min=1, max=10**9)] = 10_000,
    seed: Seed = 0,
    out: Out = Path("soak"),
    cards: Cards = None,
    bots: Bots = None,
    deep_every: Annotated[
        int, Option(min=1, metavar="N", help="One game in N gets the slow checks too.")
    ] = 100,
    nodes: Nodes = DEFAULT_NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Play games under all options with every invariant checked. Exits with 1 if any breaks.

    The bot is random by default. Several take turns.
    """
    from duelhall_lab.execution.executor import JobExecutor
    from duelhall_lab.play.bots import pin_bot
    from duelhall_lab.play.config import GameConfig
    from duelhall_lab.soak.game import SoakConfig
    from duelhall_lab.soak.run import run_soak

    game_config = GameConfig.of(game_with(game, cards), nodes=nodes)
    config = SoakConfig(game_config, [pin_bot(bot) for bot in bots or ["random"]], seed, deep_every)
    with JobExecutor(jobs, scheduler) as executor:
        state = run_soak(config, games, out, executor)
    if as_json:
        print_json({"games": state.done, **state.model_dump(exclude={"done"})})
    else:
        for broken in state.kept:
            print(f"{broken.file}: {broken.cause}")
        print(f"{state.done:,} games, {state.moves:,} moves, {state.broken:,} broken.")
    raise typer.Exit(1 if state.broken else EXIT_INTERRUPTED if state.done < games else 0)
