"""The commands that measure a card pool: `lab cards`, `balance`, `compare` and `propose`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from duelhall_cli.common import AsJson, GameOptions, read_options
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
    notify,
)
from duelhall_cli.lab.tune import DEFAULT_BAND, BandOption, Locks, read_band
from duelhall_cli.printing import percent, print_json, print_table
from duelhall_protocol import DuelhallError

if TYPE_CHECKING:
    from duelhall_games import Game
    from duelhall_lab.balance.selfplay import SelfPlayConfig
    from duelhall_lab.balance.state import BalanceState

Run = Annotated[Path, Argument(metavar="DIR", help="What `lab balance` wrote.")]

_ROWS_SHOWN = 5


def cards(game: GameId, cards: Cards = None) -> None:
    """Print a game's cards as CSV, to edit in a spreadsheet."""
    from duelhall_games.cards.pool_files import pool_text

    sys.stdout.buffer.write(pool_text(game_with(game, cards)).removeprefix("\ufeff").encode())


def balance(
    game: GameId,
    games: Annotated[int, Option(min=1, max=10**9, help="For each bot.")] = 20_000,
    seed: Seed = 0,
    out: Out = Path("balance"),
    cards: Cards = None,
    bots: Bots = None,
    decks: Annotated[
        Literal["random", "synergy"], Option(help="Synergy decks are drawn by the ratios so far.")
    ] = "random",
    power: Annotated[float, Option(min=0, max=100, help="Of the ratios, for synergy decks.")] = 1,
    history: Annotated[
        Path | None, Option(metavar="FILE", help="Count an export of real matches, and play none.")
    ] = None,
    option: GameOptions = None,
    nodes: Nodes = DEFAULT_NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Measure each card by self-play, and write a report and its tables.

    The bot is greedy by default. A second --bot tells a weak card from a misused one.
    """
    from duelhall_lab.balance.report import write_report
    from duelhall_lab.balance.selfplay import SelfPlayConfig
    from duelhall_lab.play.bots import pin_bot
    from duelhall_lab.play.config import GameConfig
    from duelhall_lab.stats.charts import require_charts

    require_charts()
    if len(bots := bots or ["greedy"]) > 2 or len(set(bots)) < len(bots):
        raise typer.BadParameter("give --bot once, or twice for two different bots")
    if power != 1 and decks != "synergy":
        raise typer.BadParameter("--power goes with --decks synergy")
    if history and (bots != ["greedy"] or decks != "random" or option):
        raise typer.BadParameter("--history plays no games, so takes no --bot, --decks or --option")
    game_config = GameConfig.of(game_with(game, cards), read_options(option), nodes)
    if history:
        state, settings = _count_history(game_config.game, history, out)
    else:
        pinned = [pin_bot(bot) for bot in bots]
        config = SelfPlayConfig(game_config, pinned, seed, power if decks == "synergy" else None)
        state, settings = _self_play(config, games, out, jobs, scheduler), config.describe()
    rows = write_report(state, settings, out)
    if as_json:
        print_json({"games": state.done, "cards": rows})
    else:
        shown = rows if len(rows) <= 2 * _ROWS_SHOWN else rows[:_ROWS_SHOWN] + rows[-_ROWS_SHOWN:]
        columns = ["id", "games", "win_rate", "low", "high", "diagnosis" if bots[1:] else "verdict"]
        print_table(columns, (percent(row, "win_rate", "low", "high") for row in shown))
        print(f"The first player scores {state.tallies[0].first_player}. See {out / 'report.html'}")
    if not history and state.done < games:
        raise typer.Exit(EXIT_INTERRUPTED)


def _self_play(
    config: "SelfPlayConfig", games: int, out: Path, jobs: int | None, scheduler: str | None
) -> "BalanceState":
    from duelhall_lab.balance.selfplay import run_balance
    from duelhall_lab.execution.executor import JobExecutor

    with JobExecutor(jobs, scheduler) as executor:
        state = run_balance(config, games, out, executor)
    if not state.done:
        raise typer.Exit(EXIT_INTERRUPTED)
    return state


def _count_history(game: "Game", history: Path, out: Path) -> tuple["BalanceState", dict[str, Any]]:
    from duelhall_lab.balance.history import tally_history
    from duelhall_lab.execution.checkpoints import Checkpointer

    state, left_out = tally_history(game, history)
    for cause, count in left_out.items():
        notify(f"Left out: {count:,} {cause}.")
    settings = {"history": history.name, "bots": [], "last": state.timeline[state.done]}
    Checkpointer(out, "balance", settings, state, state.done).save()
    return state, settings


def compare(
    before: Run,
    after: Run,
    every: Annotated[bool, Option("--all", help="Also the cards that chance can explain.")] = False,
    as_json: AsJson = False,
) -> None:
    """What differs between two runs, the significant changes first."""
    from duelhall_lab.balance.comparison import compare_runs
    from duelhall_lab.balance.state import BalanceState
    from duelhall_lab.execution.checkpoints import read_run

    old_settings, old = read_run(before, "balance", BalanceState)
    new_settings, new = read_run(after, "balance", BalanceState)
    comparison = compare_runs(old, new)
    names = ("bots", "options", "power", "nodes")
    if differing := [name for name in names if old_settings.get(name) != new_settings.get(name)]:
        notify(f"These runs also differ in: {', '.join(differing)}.")
    if as_json:
        print_json(comparison)
    else:
        _print_comparison(comparison, every)


def _print_comparison(comparison: dict[str, Any], every: bool) -> None:
    rows = [row for row in comparison["cards"] if every or row["significant"] or row["edit"]]
    significant = sum(row["significant"] for row in rows)
    print(
        f"{significant} of {len(comparison['cards'])} cards changed by more than chance explains."
    )
    if rows:
        shown = (
            percent(row, "before", "after") | {"change": f"{row['change']:+.1%}"} for row in rows
        )
        print_table(["id", "before", "after", "change", "significant", "edit"], shown)
    for kind in ("added", "removed"):
        for card, rate in comparison[kind].items():
            print(f"{card} was {kind}, at {rate:.1%}.")
    print()
    figures = ["first_player", "lowest", "highest", "spread"]
    summaries = (
        {
            "run": run,
            **percent(comparison[run], *figures),
            "moves": round(comparison[run]["mean_length"], 1),
        }
        | {"endings": [f"{why} {share:.0%}" for why, share in comparison[run]["endings"].items()]}
        for run in ("before", "after")
    )
    print_table(["run", "games", *figures, "moves", "endings"], summaries)


def propose(
    run: Run,
    out: Out = Path("proposal"),
    count: Annotated[int, Option(min=1, help="How many families of cards to change.")] = 4,
    lock: Locks = None,
    band: BandOption = DEFAULT_BAND,
    bots: Annotated[
        list[str] | None,
        Option("--bot", metavar="BOT", show_default="the run's, if it is built in"),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Take one step of `lab tune` from a run, measure that pool, and compare."""
    from duelhall_games import game_from_rules
    from duelhall_lab.balance.comparison import compare_runs
    from duelhall_lab.balance.report import write_report
    from duelhall_lab.balance.selfplay import SelfPlayConfig
    from duelhall_lab.balance.state import BalanceState
    from duelhall_lab.execution.checkpoints import read_run
    from duelhall_lab.play.bots import pin_bot
    from duelhall_lab.play.config import GameConfig
    from duelhall_lab.stats.charts import require_charts
    from duelhall_lab.tune.families import TunablePool
    from duelhall_lab.tune.proposals import propose_changes

    require_charts()
    settings, before = read_run(run, "balance", BalanceState)
    if out.resolve() == run.resolve():
        raise typer.BadParameter("--out must be another folder than the run's")
    if not bots and not (settings["bots"] and settings["bots"][0].isidentifier()):
        raise DuelhallError(f"{run} was not played by a built-in bot; give --bot")
    pool = TunablePool(game_from_rules(before.rules), lock or ())
    game, remarks = propose_changes(pool, before.tallies[0], read_band(band), count)
    for remark in remarks:
        notify(remark)
    if game.rules_hash == pool.game.rules_hash:
        raise DuelhallError("there is nothing to propose: no card that can take a step stands out")
    game_config = GameConfig.of(game, settings.get("options"), settings.get("nodes", DEFAULT_NODES))
    # Another seed, as the first one's luck helped to choose these cards.
    bot, seed = pin_bot((bots or settings["bots"])[0]), settings.get("seed", 0) + 1
    config = SelfPlayConfig(game_config, [bot], seed, settings.get("power"))
    after = _self_play(config, before.done, out, jobs, scheduler)
    write_report(after, config.describe(), out)
    if after.done < before.done:
        raise typer.Exit(EXIT_INTERRUPTED)
    comparison = compare_runs(before, after)
    if as_json:
        print_json(comparison)
    else:
        _print_comparison(comparison, every=False)
        print(f"The new pool is {out / 'pool.csv'}")
