"""The `lab dataset` command, which writes games as a Parquet file."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from duelhall_cli.common import DEFAULT_URL, AsJson, GameOptions, Url, parse_time_flag, read_options
from duelhall_cli.history import Time
from duelhall_cli.lab.shared import (
    DEFAULT_NODES,
    Bots,
    Cards,
    GameId,
    Jobs,
    Nodes,
    Scheduler,
    Seed,
    game_with,
)
from duelhall_cli.printing import plain_text, print_json
from duelhall_protocol.extras import require_extra

_DEFAULT_GAMES = 1000

# The flags that only some sources take, by the name of their parameter.
_SELFPLAY_FLAGS = ("bots", "seed", "nodes", "opening")
_HISTORY_FLAGS = ("url", "pool", "ladder", "tournament", "since", "until")


def dataset(
    context: typer.Context,
    game: GameId,
    out: Annotated[Path, Option(metavar="FILE", help="The Parquet file to write.")],
    games: Annotated[
        int | None,
        Option(
            min=1,
            max=10**9,
            help="How many games to play, or the most to take.",
            show_default=f"{_DEFAULT_GAMES}, or all that were recorded",
        ),
    ] = None,
    cards: Cards = None,
    option: GameOptions = None,
    seats: Annotated[
        int | None, Option(min=1, help="Players in a game.", show_default="the fewest")
    ] = None,
    player: Annotated[
        str | None, Option(metavar="NAME", help="Keep only this player's or bot's moves.")
    ] = None,
    bots: Bots = None,
    seed: Seed = 0,
    nodes: Nodes = DEFAULT_NODES,
    opening: Annotated[
        int | None,
        Option(min=0, max=100, help="Random moves to begin a game.", show_default="the game's"),
    ] = None,
    replays: Annotated[
        list[Path] | None,
        Option(metavar="PATH", exists=True, help="Take the games from this file or folder."),
    ] = None,
    skip_damaged: Annotated[
        bool, Option("--skip-damaged", help="Go on after a game that does not replay.")
    ] = False,
    history: Annotated[
        bool, Option("--history", help="Take the games from a server, as far as you may see them.")
    ] = False,
    url: Url = DEFAULT_URL,
    pool: Annotated[
        str | None,
        Option(metavar="NAME", help="Only this pool of the server's.", show_default="its default"),
    ] = None,
    ladder: Annotated[str | None, Option(metavar="NAME", help="Only this ladder.")] = None,
    tournament: Annotated[str | None, Option(metavar="NAME", help="Only this tournament.")] = None,
    since: Time = None,
    until: Time = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Write a row for each decision in games of self-play, saved replays or a server's history.

    In self-play the bot is greedy by default. Several take the seats in turn.
    """
    _check_flags(context, has_replays=bool(replays), has_history=history)
    if pool and cards:
        raise typer.BadParameter("give --pool or --cards, not both")
    require_extra("dataset", "pyarrow")
    from duelhall_cli.api_client import ApiClient
    from duelhall_lab.dataset.history import history_source
    from duelhall_lab.dataset.parquet import check_replaceable
    from duelhall_lab.dataset.rows import Layout
    from duelhall_lab.dataset.run import describe_skipped, write_dataset
    from duelhall_lab.dataset.saved import saved_source
    from duelhall_lab.dataset.selfplay import SelfPlay, default_bot, selfplay_source
    from duelhall_lab.dataset.source import Selection
    from duelhall_lab.execution.executor import JobExecutor
    from duelhall_lab.play.bots import pin_bot

    check_replaceable(out)
    loaded, options = game_with(game, cards), read_options(option)
    selection = Selection(loaded, cards is not None, options, seats, player)
    if replays:
        source = saved_source(replays, selection)
    elif history:
        filters = {
            "ladder": ladder,
            "tournament": tournament,
            "since": parse_time_flag("--since", since),
            "until": parse_time_flag("--until", until, closing=True),
        }
        source = history_source(ApiClient(url), selection, pool, filters)
    else:
        layout = Layout.of(loaded, options, seats, nodes)
        pinned = [pin_bot(bot) for bot in bots or [default_bot(loaded)]]
        opening = loaded.opening_moves if opening is None else opening
        settings = SelfPlay(layout, pinned, seed, opening, player)
        source = selfplay_source(settings, games or _DEFAULT_GAMES)
    with JobExecutor(jobs, scheduler) as executor:
        written = write_dataset(source, out, executor, games, skip_damaged)
    if as_json:
        print_json({"file": str(out), **written._asdict()})
    else:
        summary = f"Wrote {written.rows:,} rows from {written.games:,} games to {out}."
        print(plain_text(f"{summary} {describe_skipped(written.skipped)}".rstrip()))


def _check_flags(context: typer.Context, *, has_replays: bool, has_history: bool) -> None:
    """Refuse a flag that the chosen source would ignore."""
    if has_replays and has_history:
        raise typer.BadParameter("give --replays or --history, not both")
    for parameter in context.command.params:
        origin = context.get_parameter_source(str(parameter.name))
        if not origin or origin.name != "COMMANDLINE":
            continue
        if parameter.name in _SELFPLAY_FLAGS and (has_replays or has_history):
            raise typer.BadParameter(f"{parameter.opts[0]} is only for self-play")
        if parameter.name in _HISTORY_FLAGS and not has_history:
            raise typer.BadParameter(f"{parameter.opts[0]} needs --history")
