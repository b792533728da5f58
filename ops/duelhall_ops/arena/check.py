"""`duelhall arena --check`: builds each submission and plays a trial with it, and keeps nothing."""

from functools import partial
from typing import Any

from duelhall import BotError, DuelhallError
from duelhall.launcher import Launcher
from duelhall.signals import run_until_stopped
from duelhall_lab.play.trial import play_trial
from duelhall_ops.arena import preparation
from duelhall_ops.arena.config import Announce, ArenaConfig
from duelhall_ops.arena.finding import find_submissions
from duelhall_ops.arena.preparation import MatchTerms
from duelhall_ops.arena.roster import display_name
from duelhall_ops.arena.submissions import Submission, entrants


def check_arena(config: ArenaConfig, announce: Announce) -> list[dict[str, Any]]:
    """Return for each submission whether it passed, with the cause and its log."""
    if config.game:
        preparation.match_terms(config.game, config)
    submissions = find_submissions(config, announce, is_check=True)
    preparation.apply_roster(config, submissions, announce)
    if not submissions:
        raise DuelhallError(f"{config.source} holds no submissions")
    announce(f"Checking {len(submissions)} submission{'s' * (len(submissions) != 1)}.")
    is_done = False

    async def check() -> None:
        nonlocal is_done
        with preparation.launcher_for(config) as launcher:
            await _check_all(submissions, config, launcher)
        is_done = True

    run_until_stopped(check())
    if not is_done:
        raise DuelhallError("stopped before the check was over")
    return [_verdict(submission) for submission in submissions]


async def _check_all(
    submissions: list[Submission], config: ArenaConfig, launcher: Launcher
) -> None:
    for_each = partial(preparation.for_each_entrant, submissions, config.at_once)
    await for_each(partial(preparation.build, launcher))
    for game_id in _games(submissions, config):
        await for_each(partial(_try, config, launcher, preparation.match_terms(game_id, config)))


def _games(submissions: list[Submission], config: ArenaConfig) -> list[str]:
    """Return the game that the arena would play or, for a lone bot, each game that it names."""
    if not entrants(submissions):
        return []
    if config.game:
        return [config.game]
    first, *others = submissions
    if not others and first.profile and first.profile.games:
        return first.profile.games
    return [preparation.most_declared_game(submissions)]


def _try(
    config: ArenaConfig, launcher: Launcher, terms: MatchTerms, submission: Submission
) -> None:
    """Play a submission's trial. Raise `BotError` if it fails."""
    assert submission.build
    preparation.enter(launcher, terms.game, submission)
    trial = play_trial(
        submission.build,
        launcher,
        terms.game,
        move_ms=config.move_ms,
        seed=config.seed or 0,
        options=terms.options,
        seats=terms.seats,
    )
    submission.log += trial.log
    for fault in trial.faults:
        submission.count_fault(fault)
    if not trial.passed:
        raise BotError(trial.log.rpartition("The trial failed: ")[2].strip())


def _verdict(submission: Submission) -> dict[str, Any]:
    return {
        "file": submission.file,
        "name": display_name(submission.person) if submission.person else None,
        "passed": not submission.rejection,
        "faults": submission.faults,
        "note": submission.rejection or submission.first_fault,
        "log": submission.log,
    }
