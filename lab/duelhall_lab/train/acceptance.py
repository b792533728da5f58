"""Ends a training run: the trained bot replaces its start only if it has been shown to beat it."""

from collections.abc import Mapping
from pathlib import Path

from duelhall.loader import BotFile
from duelhall_games import Json
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.execution.progress import notify
from duelhall_lab.play.bots import PinnedBot
from duelhall_lab.play.config import GameConfig
from duelhall_lab.train.outputs import BOT_KINDS
from duelhall_lab.train.scoring import final_test

START = "its start"


def write_untested(bot: BotFile, out: Path) -> Path:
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
) -> Json:
    """Test `trained` against `start` and `others` on fresh seeds, and write the `trained` file.

    That file gets `trained` if the whole 95% interval of its score against `start` is above 50%.
    Otherwise it gets `start`, and `trained` goes to the `rejected` file. Returns the `file`,
    `rejected` and `tests` of `result.json`.
    """
    untested = write_untested(trained, out)
    tests = final_test(config, trained, {START: start, **others}, games, seed, executor)
    low, high = tests[0]["interval"]
    # A run that was resumed with more steps has an earlier verdict.
    earlier = _file(out, "trained", trained)
    if low <= 0.5 and earlier.exists() and earlier.read_bytes() != start.code:
        kept = earlier.replace(_file(out, "previous", trained))
        notify(f"The bot that passed an earlier test is now {kept}.")
    for kind in BOT_KINDS:
        for stem in ("trained", "rejected"):
            (out / f"{stem}.{kind}").unlink(missing_ok=True)
    if low > 0.5:
        file = untested.replace(_file(out, "trained", trained))
        return {"file": str(file), "rejected": None, "tests": tests}
    rejected, file = untested.replace(_file(out, "rejected", trained)), _file(out, "trained", start)
    file.write_bytes(start.code)
    verdict = "is weaker than" if high < 0.5 else "has not been shown to beat"
    notify(f"It {verdict} its start, so {file} holds the start. The tested bot is {rejected}.")
    if tests[0]["score"] > 0.5:
        notify("To tell a small gain from luck, run the command again with more --test-games.")
    return {"file": str(file), "rejected": str(rejected), "tests": tests}


def _file(out: Path, stem: str, bot: BotFile) -> Path:
    return out / f"{stem}{bot.path.suffix.lower()}"
