"""`duel`, and its games in order."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path

from duelhall_games import Game, GameError, Options, load_game
from duelhall_lab.duels.blame import Blame
from duelhall_lab.duels.contestant import Contestant, Source, name_of, pin
from duelhall_lab.duels.journal import Journal
from duelhall_lab.duels.played import Played
from duelhall_lab.duels.pool import Pool
from duelhall_lab.duels.report import Report
from duelhall_lab.duels.round import Round
from duelhall_lab.duels.spreading import on_cluster
from duelhall_lab.duels.sprt import Sprt
from duelhall_lab.duels.terms import DEFAULT_NODES, DeckChoice, Terms
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.processes import cores
from duelhall_protocol import DuelhallError


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a duel, with the games up to then."""

    def __init__(self, report: Report) -> None:
        self.report = report


def duel(
    game: str | Game,
    first: Source,
    second: Source,
    *,
    games: int,
    seed: int = 0,
    nodes: int | None = None,
    move_ms: int | None = None,
    options: Options | None = None,
    decks: tuple[DeckChoice, DeckChoice] = ("random", "random"),
    opening: int | None = None,
    timeout: float | None = None,
    sprt: Sprt | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    faults: Path | None = None,
    on_game: Callable[[Played, Report], object] | None = None,
) -> Report:
    """Plays `games` games, or until `sprt` has its answer. `on_game` gets them in order.

    The arguments are the flags of `duelhall duel`. Workers import the calling script, so call
    this under `if __name__ == "__main__":`. With `jobs=0` the bots run in this process, where
    they need not pickle, and nothing stops one that hangs. With a `scheduler`, a bot that is not
    a name or a file must be one that the cluster's workers can import.
    """
    if nodes is not None and move_ms is not None:
        raise DuelhallError("give a budget in nodes or in milliseconds, not both")
    if move_ms is None and nodes is None:
        nodes = DEFAULT_NODES
    try:
        game = load_game(game) if isinstance(game, str) else game
        terms = Terms(game, seed, game.options(options), nodes, move_ms, decks, opening, timeout)
    except GameError as refusal:
        raise DuelhallError(str(refusal)) from None
    sources = [pin(first), pin(second)]
    report, blame = Report(terms, _names(sources), sprt), Blame(sources, faults)
    if scheduler is not None:
        stream = on_cluster(terms, sources, report.bots, games, Crew(jobs, scheduler))
    elif jobs == 0:
        stream = _here(terms, sources, report.bots, games)
    else:
        stream = _in_pool(Pool(terms, sources, report.bots, jobs or cores()), games)
    try:
        with closing(stream):
            for played in stream:
                report.add(played)
                blame.tell(played)
                if on_game:
                    on_game(played, report)
                if report.verdict:
                    break
    except KeyboardInterrupt:
        raise Interrupted(report) from None
    return report


def _in_pool(pool: Pool, games: int) -> Generator[Played, None, None]:
    with closing(pool):
        yield from pool.play(range(games))


def _here(
    terms: Terms, sources: Sequence[Source], names: Sequence[str], games: int
) -> Generator[Played, None, None]:
    contestants, journal = [Contestant(source, terms.game) for source in sources], Journal()
    for number in range(games):
        yield Round(terms, number, names).play(contestants, journal)


def _names(sources: Sequence[Source]) -> list[str]:
    first, second = map(name_of, sources)
    return [first, second] if first != second else [f"{first} (1)", f"{second} (2)"]
