"""The `lab tune` command, which balances a card pool by itself."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from duelhall_cli.common import AsJson, GameOptions, read_options
from duelhall_cli.lab.shared import (
    DEFAULT_NODES,
    EXIT_INTERRUPTED,
    Cards,
    GameId,
    Jobs,
    Nodes,
    Out,
    Scheduler,
    Seed,
    check_not_overwritten,
    game_with,
)
from duelhall_cli.printing import print_json, print_table

if TYPE_CHECKING:
    from duelhall_lab.tune.planner import Band

Locks = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="A card, a number or CARD.NUMBER to leave as it is, in the card's mirror images "
        "too. * matches any text.",
    ),
]
BandOption = Annotated[
    tuple[float, float], Option(metavar="LOW HIGH", help="The win rates to reach, in percent.")
]

DEFAULT_BAND = (47.0, 53.0)
_MOST_CHECKS = 25


def read_band(percents: tuple[float, float]) -> "Band":
    from duelhall_lab.tune.planner import Band

    low, high = percents
    if not (1 <= low <= 49.5 and 50.5 <= high <= 99):
        raise typer.BadParameter(
            "--band takes two percentages, one from 1 to 49.5 and one from 50.5 to 99, as in 47 53"
        )
    return Band(low / 100, high / 100)


def tune(
    game: GameId,
    seed: Seed = 0,
    out: Out = Path("tuned"),
    cards: Cards = None,
    lock: Locks = None,
    band: BandOption = DEFAULT_BAND,
    games: Annotated[
        int | None,
        Option(min=100, max=10**9, help="The most to tune with.", show_default="25 checks"),
    ] = None,
    check_games: Annotated[
        int | None,
        Option(min=100, max=10**9, help="Of a check on a fresh seed.", show_default="by the band"),
    ] = None,
    bot: Annotated[str, Option("--bot", metavar="BOT", help="Plays the games.")] = "greedy",
    strong_bot: Annotated[
        str | None, Option(metavar="BOT", help="Checks the result.", show_default="by the game")
    ] = None,
    strong_games: Annotated[int, Option(min=0, max=10**9, help="Of that check.")] = 2000,
    option: GameOptions = None,
    nodes: Nodes = DEFAULT_NODES,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Change a pool's numbers until every card's win rate is within a band.

    It writes the tuned pool, and a report of each change and of any card that it could not balance.
    """
    from duelhall_lab.execution.executor import JobExecutor
    from duelhall_lab.play.bots import pin_bot
    from duelhall_lab.play.config import GameConfig
    from duelhall_lab.play.games import check_bots
    from duelhall_lab.stats.charts import require_charts
    from duelhall_lab.tune.families import TunablePool
    from duelhall_lab.tune.report import write_report
    from duelhall_lab.tune.run import TuneConfig, games_for_a_check, run_tune, stronger_bot
    from duelhall_lab.tune.state import Goal, TuneState

    require_charts()
    wanted, locks = read_band(band), lock or []
    check_not_overwritten(cards, out, TuneState.OUTPUT_FILES)
    pool = TunablePool(game_with(game, cards), locks)
    game_config, player = GameConfig.of(pool.game, read_options(option), nodes), pin_bot(bot)
    judge = pin_bot(strong_bot) if strong_bot else stronger_bot(game_config, player)
    check_bots(game_config, player, judge or player)
    with JobExecutor(jobs, scheduler) as executor:
        check_games = check_games or games_for_a_check(game_config, player, wanted, executor)
        if games and games < check_games:
            raise typer.BadParameter(
                f"--games must cover a check, which is {check_games:,} games; "
                "raise it, lower --check-games, or widen --band"
            )
        goal = Goal(wanted, check_games, games or _MOST_CHECKS * check_games)
        config = TuneConfig(game_config, player, seed, locks, goal, judge, strong_games)
        state, was_interrupted = run_tune(config, pool, out, executor)
    if state.whole_rounds:
        summary = write_report(pool, state, config.describe(), out)
        if as_json:
            print_json(summary)
        else:
            _print_summary(summary, wanted)
            print(f"The pool is {out / 'pool.csv'}. See {out / 'report.html'}")
    if was_interrupted:
        raise typer.Exit(EXIT_INTERRUPTED)


def _print_summary(summary: dict[str, Any], band: "Band") -> None:
    cards, last = summary["cards"], summary["after"]
    if changed := [card for card in cards if card["edit"]]:
        rows = (
            card | {when: f"{card[when]['win_rate']:.1%}" for when in ("before", "after")}
            for card in changed
        )
        print_table(["id", "before", "after", "edit"], rows)
    within = f"{len(cards) - last['outside']} of {len(cards)} cards are within {band}"
    print(f"{within} in {last['games']:,} games on fresh seeds. Cards changed: {len(changed)}.")
    for card in cards:
        if card["reason"]:
            print(
                f"{card['id']} is outside it, at {card['after']['win_rate']:.1%}: {card['reason']}."
            )
    if summary["ending"] == "out of games":
        print("To go on, run the same command with a higher --games.")
    if games := summary["strong_bot"]["games"]:
        disputed = [
            f"{card['id']} ({card['strong_bot_verdict']})"
            for card in cards
            if card["strong_bot_verdict"]
        ]
        found = ", ".join(disputed) or "none"
        print(f"Surely outside the band in {games:,} games of the stronger bot: {found}.")
