"""Runs a duel: in this process, on all cores, or on a cluster."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path

from duelhall.local_bots import package_of
from duelhall.supervisor import usable_cores
from duelhall_games import Game, GameError, Options, load_game
from duelhall_lab.duels.fault_reporter import FaultReporter
from duelhall_lab.duels.game import DuelGame
from duelhall_lab.duels.journal import Journal
from duelhall_lab.duels.on_cluster import play_on_cluster
from duelhall_lab.duels.played import Played
from duelhall_lab.duels.pool import DuelPool
from duelhall_lab.duels.report import Report
from duelhall_lab.duels.terms import DEFAULT_NODES, DeckChoice, Terms
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.bots import Source, bot_name, load_player, pin_bot
from duelhall_lab.stats.sprt import Sprt
from duelhall_protocol import DuelhallError


class Interrupted(KeyboardInterrupt):
    """Raised by Ctrl-C during a duel. Its `report` covers the games that were finished."""

    def __init__(self, report: Report) -> None:
        self.report = report


def duel(
    game: str | Game,
    first: Source,
    second: Source,
    *more: Source,
    games: int,
    seed: int = 0,
    nodes: int | None = None,
    move_ms: int | None = None,
    options: Options | None = None,
    decks: Sequence[DeckChoice] = ("random",),
    opening: int | None = None,
    timeout: float | None = None,
    sprt: Sprt | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    faults: Path | None = None,
    on_game: Callable[[Played, Report], object] | None = None,
) -> Report:
    """Play `games` games, or until `sprt` has its answer. `on_game` is given each, in order.

    Each bot takes a seat. `decks` has one choice for all bots, or one for each.

    The arguments are the flags of `duelhall duel`. Workers import the calling script, so call
    this under `if __name__ == "__main__":`. With `jobs=0` the bots run in this process, where
    they need not pickle, and nothing stops one that hangs. With a `scheduler`, a bot that is not
    a name or a path must be one that the cluster's workers can import.
    """
    if nodes is not None and move_ms is not None:
        raise DuelhallError("give a budget in nodes or in milliseconds, not both")
    if move_ms is None and nodes is None:
        nodes = DEFAULT_NODES
    bots = (first, second, *more)
    if sprt and more:
        raise DuelhallError(f"an SPRT compares two bots, and this duel has {len(bots)}")
    if len(decks) not in (1, len(bots)):
        raise DuelhallError(f"give one deck for all bots, or one for each of the {len(bots)}")
    decks = tuple(decks) * (len(bots) // len(decks))
    try:
        game = load_game(game) if isinstance(game, str) else game
        terms = Terms(game, seed, game.options(options), nodes, move_ms, decks, opening, timeout)
    except GameError as error:
        raise DuelhallError(str(error)) from None
    sources = [pin_bot(bot) if isinstance(bot, str | Path) else bot for bot in bots]
    digests = [package.digest if package else None for package in map(package_of, sources)]
    report = Report(terms, _distinct_names(sources), sprt, digests)
    fault_reporter = FaultReporter(sources, faults)
    if scheduler is not None:
        stream = play_on_cluster(terms, sources, report.bots, games, JobExecutor(jobs, scheduler))
    elif jobs == 0:
        stream = _play_in_process(terms, sources, report.bots, games)
    else:
        stream = _play_in_pool(DuelPool(terms, sources, report.bots, jobs or usable_cores()), games)
    try:
        with closing(stream):
            for played in stream:
                report.add(played)
                fault_reporter.report(played)
                if on_game:
                    on_game(played, report)
                if report.verdict:
                    break
    except KeyboardInterrupt:
        raise Interrupted(report) from None
    return report


def _play_in_pool(pool: DuelPool, games: int) -> Generator[Played, None, None]:
    with closing(pool):
        yield from pool.play(range(games))


def _play_in_process(
    terms: Terms, sources: Sequence[Source], names: Sequence[str], games: int
) -> Generator[Played, None, None]:
    bots = [load_player(source, terms.game, terms.nodes, terms.timeout) for source in sources]
    journal = Journal()
    for number in range(games):
        yield DuelGame(terms, number, names, {}).play(bots, journal)


def _distinct_names(sources: Sequence[Source]) -> list[str]:
    """Return the bots' names. Those that are alike get their places among the bots, from 1."""
    names = [bot_name(source) for source in sources]
    return [name if names.count(name) == 1 else f"{name} ({n})" for n, name in enumerate(names, 1)]
