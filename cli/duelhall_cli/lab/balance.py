"""`lab cards`, `balance`, `compare` and `propose`: a designer's loop."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from duelhall_cli.common import AsJson, GameOptions, read_options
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
from duelhall_cli.printing import percent, print_json, print_table
from duelhall_protocol import DuelhallError

if TYPE_CHECKING:
    from duelhall_games import Game
    from duelhall_lab.balance.selfplay import Balance, Terms

Run = Annotated[Path, Argument(metavar="DIR", help="What `lab balance` wrote.")]

_SHOWN = 5


def cards(game: GameId) -> None:
    """Print a game's cards as CSV, to edit in a spreadsheet."""
    from duelhall_games import load_game
    from duelhall_games.pools import pool_text

    sys.stdout.buffer.write(pool_text(load_game(game)).removeprefix("\ufeff").encode())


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
    nodes: Nodes = NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Measure each card by self-play, and write a report and its tables.

    The bot is greedy by default. A second --bot tells a weak card from a misused one.
    """
    from duelhall_lab.balance.report import write_report
    from duelhall_lab.balance.selfplay import Terms
    from duelhall_lab.work.ground import Ground

    if len(bots := bots or ["greedy"]) > 2 or len(set(bots)) < len(bots):
        raise typer.BadParameter("give --bot once, or twice for two different bots")
    if power != 1 and decks != "synergy":
        raise typer.BadParameter("--power goes with --decks synergy")
    if history and (bots != ["greedy"] or decks != "random" or option):
        raise typer.BadParameter("--history plays no games, so takes no --bot, --decks or --option")
    ground = Ground.of(game_with(game, cards), read_options(option), nodes)
    if history:
        work, about = _counted(ground.game, history, out)
    else:
        terms = Terms(
            ground, [player(bot) for bot in bots], seed, power if decks == "synergy" else None
        )
        work, about = _played(terms, games, out, jobs, scheduler), terms.described()
    rows = write_report(work, about, out)
    if as_json:
        print_json({"games": work.done, "cards": rows})
    else:
        shown = rows if len(rows) <= 2 * _SHOWN else rows[:_SHOWN] + rows[-_SHOWN:]
        columns = ["id", "games", "win_rate", "low", "high", "diagnosis" if bots[1:] else "verdict"]
        print_table(columns, (percent(row, "win_rate", "low", "high") for row in shown))
        print(f"The first player scores {work.tallies[0].first_player}. See {out / 'report.html'}")
    if not history and work.done < games:
        raise typer.Exit(STOPPED)


def _played(
    terms: "Terms", games: int, out: Path, jobs: int | None, scheduler: str | None
) -> "Balance":
    from duelhall_lab.balance.selfplay import run_balance
    from duelhall_lab.work.crew import Crew

    with Crew(jobs, scheduler) as crew:
        work = run_balance(terms, games, out, crew, tell).work
    if not work.done:
        raise typer.Exit(STOPPED)
    return work


def _counted(game: "Game", history: Path, out: Path) -> tuple["Balance", dict[str, Any]]:
    from duelhall_lab.balance.history import tally_history
    from duelhall_lab.work.notebook import Notebook

    work, left_out = tally_history(game, history)
    for cause, count in left_out.items():
        tell(f"Left out: {count:,} {cause}.")
    about = {"history": history.name, "bots": [], "last": work.timeline[work.done]}
    Notebook(out, "balance", about, work, work.done, tell).save()
    return work, about


def compare(
    before: Run,
    after: Run,
    every: Annotated[bool, Option("--all", help="Also the cards that chance can explain.")] = False,
    as_json: AsJson = False,
) -> None:
    """What differs between two runs, the significant changes first."""
    from duelhall_lab.balance import changes
    from duelhall_lab.balance.selfplay import Balance
    from duelhall_lab.work.notebook import read_run

    (old_terms, old), (new_terms, new) = (
        read_run(run, "balance", Balance) for run in (before, after)
    )
    found = changes.compare(old, new)
    if unlike := [
        n for n in ("bots", "options", "power", "nodes") if old_terms.get(n) != new_terms.get(n)
    ]:
        tell(f"These runs also differ in: {', '.join(unlike)}.")
    if as_json:
        print_json(found)
    else:
        _print_changes(found, every)


def _print_changes(found: dict[str, Any], every: bool) -> None:
    rows = [row for row in found["cards"] if every or row["significant"] or row["edit"]]
    sure = sum(row["significant"] for row in rows)
    print(f"{sure} of {len(found['cards'])} cards changed by more than chance explains.")
    if rows:
        shown = (
            percent(row, "before", "after") | {"change": f"{row['change']:+.1%}"} for row in rows
        )
        print_table(["id", "before", "after", "change", "significant", "edit"], shown)
    for kind in ("added", "removed"):
        for card, rate in found[kind].items():
            print(f"{card} was {kind}, at {rate:.1%}.")
    print()
    figures = ["first_player", "lowest", "highest", "spread"]
    wholes = (
        {"run": run, **percent(found[run], *figures), "moves": round(found[run]["mean_length"], 1)}
        | {"endings": [f"{why} {share:.0%}" for why, share in found[run]["endings"].items()]}
        for run in ("before", "after")
    )
    print_table(["run", "games", *figures, "moves", "endings"], wholes)


def propose(
    run: Run,
    out: Out = Path("proposal"),
    count: Annotated[int, Option(min=1, help="How many cards to change.")] = 4,
    bots: Annotated[
        list[str] | None,
        Option("--bot", metavar="BOT", show_default="the run's, if it is built in"),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Change a run's most extreme cards by a step each, measure that pool, and compare."""
    from duelhall_games import game_from_rules
    from duelhall_lab.balance import changes
    from duelhall_lab.balance.report import write_report
    from duelhall_lab.balance.selfplay import Balance, Terms
    from duelhall_lab.work.ground import Ground
    from duelhall_lab.work.notebook import read_run

    about, before = read_run(run, "balance", Balance)
    if out.resolve() == run.resolve():
        raise typer.BadParameter("--out must be another folder than the run's")
    if not bots and not (about["bots"] and about["bots"][0].isidentifier()):
        raise DuelhallError(f"{run} was not played by a built-in bot; give --bot")
    game, proposals = changes.propose(game_from_rules(before.rules), before, count)
    for card, verdict, change in proposals:
        step = ", ".join(f"{name} {value}" for name, value in change.items())
        tell(
            f"{card} is {verdict}: "
            + (f"trying {step}." if step else "it has no simple step to take.")
        )
    if not any(proposal.change for proposal in proposals):
        raise DuelhallError("there is nothing to propose: no card that can take a step stands out")
    ground = Ground.of(game, about.get("options"), about.get("nodes", NODES))
    # Another seed, as the first one's luck helped to choose these cards.
    terms = Terms(
        ground, [player((bots or about["bots"])[0])], about.get("seed", 0) + 1, about.get("power")
    )
    after = _played(terms, before.done, out, jobs, scheduler)
    write_report(after, terms.described(), out)
    if after.done < before.done:
        raise typer.Exit(STOPPED)
    found = changes.compare(before, after)
    if as_json:
        print_json(found)
    else:
        _print_changes(found, every=False)
        print(f"The new pool is {out / 'pool.csv'}")
