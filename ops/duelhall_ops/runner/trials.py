"""Builds a new upload and plays its trial, to decide whether it may go live."""

import asyncio

from duelhall.errors import BotError
from duelhall.launcher import Launcher, LaunchError
from duelhall.packages import Build, BuildError, MissingToolError
from duelhall.programs import read_profile
from duelhall_ops.runner.api import NewUpload, Verdict, one_line
from duelhall_ops.runner.builds import BuildStore
from duelhall_ops.runner.host import Host

_MAX_LABEL_LENGTH = 48  # The server may add a suffix.


async def judge_upload(upload: NewUpload, builds: BuildStore, host: Host, move_ms: int) -> Verdict:
    """Return the verdict on an upload. Raise `HostError` if the machine is to blame for it."""
    try:
        build = await builds.build_now(upload)
        verdict = await asyncio.to_thread(_try_build, build, host.launcher, upload.games, move_ms)
        verdict.build_log = build.log
    except (BotError, LaunchError, OSError) as error:
        verdict = describe_failure(error)
    if verdict.verdict != "passed":
        await host.check()
    return verdict


def describe_failure(error: Exception) -> Verdict:
    """Return the verdict on a version that could not be built or started."""
    is_own_fault = isinstance(error, BotError) and not isinstance(error, MissingToolError)
    return Verdict(
        verdict="rejected" if is_own_fault else "unable",
        problem=one_line(error.reason if isinstance(error, BuildError) else str(error)),
        build_log=error.log if isinstance(error, BuildError) else "",
    )


def _try_build(build: Build, launcher: Launcher, entered: list[str], move_ms: int) -> Verdict:
    """Play the games of the bot's contests, or without any, all its games until one passes."""
    # Imported here, so that a runner to which nothing is uploaded stays small.
    from duelhall_games import all_game_ids, game_ids
    from duelhall_lab.play.trial import play_trial

    try:
        profile = read_profile(build, launcher)
    except BotError as error:
        problem = one_line(f"it does not load: {error}")
        return Verdict(verdict="rejected", problem=problem, trial_log=str(error))
    required = [game for game in entered if profile.plays(game)]
    if missing := set(required).difference(all_game_ids()):
        return Verdict(verdict="unable", problem=f"the runner lacks the game {min(missing)}")
    # OpenSpiel's games are tried only if the bot names them.
    installed = game_ids() if profile.games is None else all_game_ids()
    if not (games := required or [game for game in installed if profile.plays(game)]):
        problem = f"it plays none of the runner's games, which are {', '.join(game_ids())}"
        return Verdict(verdict="unable", problem=one_line(problem))

    logs, problems = [], []
    for game in games:
        trial = play_trial(build, launcher, game, move_ms=move_ms)
        logs.append(trial.log.rstrip())
        if not trial.passed:
            cause = trial.log.rpartition("The trial failed: ")[2]
            problems.append(f"it failed its trial at {game}: {cause}")
        if trial.passed != bool(required):
            break
    trial_log = "\n\n".join(logs)
    if not trial.passed:
        return Verdict(verdict="rejected", problem=one_line(problems[0]), trial_log=trial_log)
    # Without a label of its own, a version is known by the start of the digest.
    has_label = profile.version and profile.version != build.package.digest[:8]
    label = one_line(profile.version or "", _MAX_LABEL_LENGTH) if has_label else None
    played = profile.games
    if profile.declined:  # The server keeps only a list of the games that a version plays.
        played = [game for game in played or all_game_ids() if profile.plays(game)]
    return Verdict(verdict="passed", label=label or None, games=played, trial_log=trial_log)
