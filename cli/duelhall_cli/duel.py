"""The `duel` command, which plays bots against each other without a server."""

import json
import math
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from duelhall_cli.common import GameOptions, read_options
from duelhall_cli.lab.shared import EXIT_INTERRUPTED, Cards, Scheduler, game_with, notify

_DEFAULT_GAMES = 200
_DEFAULT_SPRT_GAMES = 50_000
_BOT_HELP = "A built-in bot's name, or a bot's file, folder or zip."


def duel(
    game: Annotated[str, Argument(help="A game's id, such as arcomage.")],
    first: Annotated[str, Argument(metavar="BOT", help=f"{_BOT_HELP} The score is this one's.")],
    second: Annotated[str, Argument(metavar="BOT", help=_BOT_HELP)],
    more: Annotated[
        list[str] | None, Argument(metavar="[BOT]...", help="A bot for each further seat.")
    ] = None,
    games: Annotated[
        int | None,
        Option(
            min=1,
            max=10**9,
            help="Each deal is played once for each bot.",
            show_default=f"{_DEFAULT_GAMES}; with --sprt {_DEFAULT_SPRT_GAMES:,}",
        ),
    ] = None,
    seed: Annotated[int, Option(help="Decides the deals and the bots' dice.")] = 0,
    nodes: Annotated[
        int | None,
        Option(min=1, max=10**9, help="States to search on a move.", show_default="20,000"),
    ] = None,
    move_ms: Annotated[
        int | None, Option(min=1, max=10**9, help="Time for a move, in place of --nodes.")
    ] = None,
    option: GameOptions = None,
    cards: Cards = None,
    deck: Annotated[
        list[str] | None,
        Option(
            metavar="random|starter|own|FILE",
            help="For all bots, or given once for each. `own` asks choose_deck.",
            show_default="random",
        ),
    ] = None,
    opening: Annotated[
        int | None,
        Option(min=0, max=100, help="Random moves to begin a deal.", show_default="the game's"),
    ] = None,
    sprt: Annotated[
        bool, Option("--sprt", help="With two bots, stop once the answer is known.")
    ] = False,
    sprt_elo: Annotated[
        tuple[float, float] | None,
        Option(metavar="H0 H1", help="The differences to tell apart.", show_default="0 20"),
    ] = None,
    sprt_error: Annotated[
        float | None, Option(help="The chance of each wrong answer.", show_default="0.05")
    ] = None,
    timeout: Annotated[
        float | None,
        Option(min=0.1, help="Seconds until a silent bot loses.", show_default="10 or more"),
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, max=60, help="Games at once.", show_default="one a core")
    ] = None,
    scheduler: Scheduler = None,
    save: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write each game's replay file here.")
    ] = None,
    faults: Annotated[
        Path, Option(metavar="FOLDER", help="Where to save the positions in which a bot fails.")
    ] = Path("duelhall-faults"),
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Play bots against each other without a server, each deal from every seat."""
    from rich.console import Console

    import duelhall_lab as lab
    from duelhall.deck_files import deck_from_argument
    from duelhall_lab.duels.monitor import DuelMonitor
    from duelhall_lab.duels.summary import format_report
    from duelhall_lab.execution.executor import ClusterLostError

    if nodes and move_ms:
        raise typer.BadParameter("give --nodes or --move-ms, not both")
    decks: list[Any] = [deck_from_argument(one) for one in deck or ["random"]]
    bots = [first, second, *(more or [])]
    if len(decks) not in (1, len(bots)):
        raise typer.BadParameter("give --deck once for all bots, or once for each")
    test = None
    if sprt or sprt_elo or sprt_error is not None:
        error = lab.Sprt.alpha if sprt_error is None else sprt_error
        test = lab.Sprt(*(sprt_elo or (lab.Sprt.elo0, lab.Sprt.elo1)), error, error)
    loaded = game_with(game, cards)
    whole_deals = math.ceil(_DEFAULT_GAMES / len(bots)) * len(bots)
    games, status = games or (_DEFAULT_SPRT_GAMES if test else whole_deals), 0
    try:
        with DuelMonitor(games, save) as monitor:
            report = lab.duel(
                loaded,
                *bots,
                games=games,
                seed=seed,
                nodes=nodes,
                move_ms=move_ms,
                options=loaded.options(read_options(option)),
                decks=decks,
                opening=opening,
                timeout=timeout,
                sprt=test,
                jobs=jobs,
                scheduler=scheduler,
                faults=faults,
                on_game=monitor.on_game,
            )
    except lab.Interrupted as interrupted:
        report, status = interrupted.report, EXIT_INTERRUPTED
        notify(f"duelhall: stopped after {report.games:,} games")
    except ClusterLostError as lost:
        if not monitor.report:
            raise
        report, status = monitor.report, 1
        notify(f"duelhall: {lost}; stopped after {report.games:,} games")
    if as_json:
        print(json.dumps(report.as_json()))
    elif report.games:
        Console().print(format_report(report))
    raise typer.Exit(status)
