"""Runs a bot on a saved position in this process, where a debugger can reach it."""

import pdb
import sys
import time
import traceback
from contextlib import nullcontext
from pathlib import Path

from duelhall import jobs
from duelhall.bot import Resign
from duelhall.errors import BotError
from duelhall.loader import load_bot
from duelhall.position_files import read_position
from duelhall.positions import Position


def retry_move(bot: str, file: Path, *, unpickle: bool = False, debug: bool = False) -> bool:
    """Run the saved move, print what happens, and return whether it went well this time."""
    position, fault = read_position(file, unpickle=unpickle)
    try:
        # Only a slow move is timed, so that any other can wait at a breakpoint.
        return _run_move(bot, position, timed=fault.get("kind") == "slow")
    except BotError:
        raise
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        traceback.print_exc()
        if debug:
            pdb.post_mortem(error.__traceback__)
        return False


def _run_move(source: str, position: Position, timed: bool) -> bool:
    bot = load_bot(source)  # First, as the memory may hold its classes.
    turn = position.turn()
    slow_lines = []

    def on_slow(line: str) -> None:
        slow_lines.append(line)
        print(f"{line or source}: {jobs.describe_overrun(turn.budget)}", file=sys.stderr)

    start = time.monotonic()
    with jobs.watchdog().watch(turn.budget, on_slow) if timed else nullcontext():
        choice = jobs.decide(bot, turn)
    took = f"in {(time.monotonic() - start) * 1000:.0f} ms"
    jobs.pickle_memory(turn)
    if isinstance(choice, Resign):
        print("resigned", took)
    else:
        print("chose", choice.move, took + (f": {choice.note}" if choice.note else ""))
    return not slow_lines
