"""`lab soak`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from duelhall_cli.common import AsJson
from duelhall_cli.lab.shared import (
    NODES,
    STOPPED,
    Bots,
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
    nodes: Nodes = NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Play games under all options with every invariant checked. Exits with 1 if any breaks.

    The bot is random by default. Several take turns.
    """
    from duelhall_lab.soak.soaking import Terms, run_soak
    from duelhall_lab.work.crew import Crew
    from duelhall_lab.work.ground import Ground

    ground = Ground.of(game_with(game, cards), nodes=nodes)
    terms = Terms(ground, [player(bot) for bot in bots or ["random"]], seed, deep_every)
    with Crew(jobs, scheduler) as crew:
        notebook = run_soak(terms, games, out, crew, tell)
    work = notebook.work
    if as_json:
        print_json({"games": work.done, **work.model_dump(exclude={"done"})})
    else:
        for each in work.kept:
            print(f"{each.file}: {each.cause}")
        print(f"{work.done:,} games, {work.moves:,} moves, {work.broken:,} broken.")
    raise typer.Exit(1 if work.broken else STOPPED if notebook.was_stopped else 0)
