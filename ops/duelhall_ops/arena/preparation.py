"""Builds the submissions, asks each about itself, and settles the game. All code is confined."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from duelhall import BotError, DuelhallError
from duelhall.launcher import Launcher, Limits
from duelhall.packages import BuildError, build_package
from duelhall.programs import choose_deck, read_profile
from duelhall_games import Game, load_game
from duelhall_ops.arena.config import Announce, ArenaConfig
from duelhall_ops.arena.submissions import Submission, entrants
from duelhall_ops.sandbox import open_launcher
from duelhall_protocol.messages import RANDOM_DECK, Options
from duelhall_server.accounts.roster_files import Person
from duelhall_server.tournaments.tournament import checked_seats

_MAX_ANNOUNCED_LENGTH = 500


def launcher_for(config: ArenaConfig) -> Launcher:
    """Open the sandbox, or refuse if there is none. With `--trusted`, do without."""
    private = [config.source.resolve(), *config.own_paths]
    limits = Limits(memory_mb=config.memory_mb)
    return open_launcher(limits, trusted=config.trusted, private=private)


class MatchTerms(NamedTuple):
    """The game that the arena plays, with all its options and the seats of each match."""

    game: Game
    options: Options
    seats: int


def match_terms(game_id: str, config: ArenaConfig) -> MatchTerms:
    """Return the terms for a game. Raise if there is no such game, or the flags do not suit it."""
    game = load_game(game_id)
    options = dict(game.options(config.options))
    seats = checked_seats(game, options, config.format, config.seats, config.rounds)
    return MatchTerms(game, options, seats)


def apply_roster(
    config: ArenaConfig, submissions: Sequence[Submission], announce: Announce
) -> dict[Person, str]:
    """Say whose the submissions are, and return who on the roster has none."""
    if config.roster is None:
        return {}
    attendance = config.roster.assign(submissions)
    announce(f"The roster has {len(config.roster.people)} people. {' '.join(config.roster.report)}")
    for remark in attendance.remarks:
        announce(remark)
    return attendance.absent


def announce_rejection(submission: Submission, announce: Announce) -> None:
    """Say why a submission is left out, with the start of its build's log if that has failed."""
    cause = (
        submission.rejection if submission.build else f"{submission.rejection}\n{submission.log}"
    )
    announce(f"{submission.title} is left out: {cause[:_MAX_ANNOUNCED_LENGTH]}")


async def for_each_entrant(
    submissions: Sequence[Submission], at_once: int, work: Callable[[Submission], None]
) -> None:
    """Call `work` for each entrant, in `at_once` threads. A `BotError` leaves that entrant out."""
    turns = asyncio.Semaphore(at_once)

    async def run(submission: Submission) -> None:
        async with turns:
            try:
                await asyncio.to_thread(work, submission)
            except BotError as error:
                submission.reject(error)

    await asyncio.gather(*map(run, entrants(submissions)))


def build(launcher: Launcher, submission: Submission) -> None:
    """Build a submission and read its profile. Raise `BotError` if either fails."""
    assert submission.package
    try:
        submission.build = build_package(submission.package, launcher)
    except BuildError as error:
        submission.log = error.log
        raise BotError(error.reason) from None
    submission.log = submission.build.log
    submission.profile = read_profile(submission.build, launcher)


def enter(launcher: Launcher, game: Game, submission: Submission) -> None:
    """Ask a built submission for its deck. Raise `BotError` if it cannot play this game."""
    assert submission.build and submission.profile
    if not submission.profile.plays(game.id):
        raise BotError(f"this bot {submission.profile.refusal(game.id)}")
    if game.decks:
        submission.deck = choose_deck(submission.build, launcher, game.id)
    if isinstance(submission.deck, str) and submission.deck != RANDOM_DECK:
        raise BotError(f"the arena has no saved deck {submission.deck!r}; list the deck's cards")


def most_declared_game(submissions: Sequence[Submission]) -> str:
    """Return the game that most students' bots name. Raise if there is no single one."""
    profiles = [each.profile for each in entrants(submissions) if not each.is_yardstick]
    games = (game for profile in profiles if profile for game in set(profile.games or ()))
    declared = Counter(games).most_common(2)
    if not declared:
        raise DuelhallError("the submissions do not say which game they play; give --game")
    if len(declared) == 2 and declared[0][1] == declared[1][1]:
        one, other = sorted(game for game, _ in declared)
        raise DuelhallError(f"as many submissions play {one} as {other}; give --game")
    return declared[0][0]
