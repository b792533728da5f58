"""Ends a training run: the trained bot replaces its start only if it has been shown to beat it."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from duelhall.loader import BotFile
from duelhall_games import Json
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.execution.progress import notify
from duelhall_lab.play.bots import PinnedBot
from duelhall_lab.play.config import GameConfig
from duelhall_lab.train.outputs import BOT_KINDS
from duelhall_lab.train.scoring import final_test

START = "its start"


def keep_interrupted(bot: BotFile, out: Path) -> None:
    """Write the bot of a run that Ctrl-C has stopped, and say where it is."""
    notify(f"The bot so far, which has not been tested, is {_write_untested(bot, out)}.")


def _write_untested(bot: BotFile, out: Path) -> Path:
    """Write a bot that has not had its final test, so that Ctrl-C loses nothing."""
    file = _file(out, "untested", bot)
    file.write_bytes(bot.code)
    return file


def accept_or_reject(
    config: GameConfig,
    trained: BotFile,
    start: BotFile,
    others: Mapping[str, PinnedBot],
    games: int,
    seed: int,
    out: Path,
    executor: JobExecutor,
    *,
    trained_against: Mapping[str, PinnedBot] | None = None,
) -> Json:
    """Test `trained` against `start` and `others` on fresh seeds, and write the `trained` file.

    That file gets `trained` if the whole 95% interval of its score against `start` is above 50%,
    and it scores no less than `start` against the bots that it was `trained_against`. Otherwise it
    gets `start`, and `trained` goes to the `rejected` file. Returns the `file`, `rejected` and
    `tests` of `result.json`.
    """
    untested = _write_untested(trained, out)
    targets = trained_against or {}
    tests = final_test(config, trained, {START: start, **targets, **others}, games, seed, executor)
    low, high = tests[0]["interval"]
    flaw = None
    if low <= 0.5:
        flaw = "is weaker than its start" if high < 0.5 else "has not been shown to beat its start"
    elif targets:
        notify("Its start now plays the same deals.")
        by_start = final_test(config, start, targets, games, seed, executor)
        new, old = (fmean(t["score"] for t in own) for own in (tests[1:][: len(targets)], by_start))
        if new < old:
            flaw = f"scores {new:.1%} against {', '.join(targets)}, and its start {old:.1%}"
    # A run that was resumed with more steps has an earlier verdict.
    earlier = _file(out, "trained", trained)
    if flaw and earlier.exists() and earlier.read_bytes() != start.code:
        kept = earlier.replace(_file(out, "previous", trained))
        notify(f"The bot that passed an earlier test is now {kept}.")
    for kind in BOT_KINDS:
        for stem in ("trained", "rejected"):
            (out / f"{stem}.{kind}").unlink(missing_ok=True)
    if not flaw:
        file = untested.replace(_file(out, "trained", trained))
        return {"file": str(file), "rejected": None, "tests": tests}
    rejected, file = untested.replace(_file(out, "rejected", trained)), _file(out, "trained", start)
    file.write_bytes(start.code)
    notify(f"It {flaw}, so {file} holds the start. The tested bot is {rejected}.")
    if low <= 0.5 < tests[0]["score"]:
        notify("To tell a small gain from luck, run the command again with more --test-games.")
    return {"file": str(file), "rejected": str(rejected), "tests": tests}


def _file(out: Path, stem: str, bot: BotFile) -> Path:
    return out / f"{stem}{bot.path.suffix.lower()}"
