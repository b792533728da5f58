"""Runs a bot on a saved position. A Python bot runs in this process, within a debugger's reach."""

import json
import pdb
import pickle
import sys
import time
import traceback
from contextlib import chdir, closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import cast

from duelhall import jobs, local_bots
from duelhall.bot import Choice, Resign
from duelhall.errors import BotError
from duelhall.faults import Fault
from duelhall.launcher import TrustedLauncher
from duelhall.loader import BotFile, load_bot
from duelhall.packages import Build
from duelhall.position_files import check_state, read_position
from duelhall.positions import Position
from duelhall.programs import Program
from duelhall.programs.allowance import default_timeout_s
from duelhall_protocol.messages import State


def retry_move(bot: str, file: Path, *, unpickle: bool = False, debug: bool = False) -> bool:
    """Run the saved move, print what happens, and return whether it went well this time."""
    position, fault = read_position(file, unpickle=unpickle)
    source = local_bots.pin(bot)
    # Only a slow move is timed, so that any other can wait at a breakpoint.
    timed = fault.get("kind") in ("slow", "timeout") and position.nodes is None
    if isinstance(source, Build):
        if debug:
            raise BotError(f"--pdb debugs Python bots, and {bot} is a program")
        return _run_program(source, _match_so_far(position, file), timed)
    source, folder = local_bots.locate(source) if isinstance(source, BotFile) else (source, None)
    try:
        with chdir(folder or Path.cwd()):
            return _run_move(source, position, timed)
    except BotError as error:
        raise BotError(local_bots.with_author_paths(source, str(error))) from None
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        sys.stderr.write(local_bots.with_author_paths(source, traceback.format_exc()))
        if debug:
            pdb.post_mortem(error.__traceback__)
        return False


def _run_move(source: str | BotFile, position: Position, timed: bool) -> bool:
    bot = load_bot(source)  # First, as the memory may hold its classes.
    turn = position.turn()
    slow_lines = []

    def on_slow(line: str) -> None:
        slow_lines.append(line)
        place = local_bots.with_author_paths(source, line) or local_bots.name_of(source)
        print(f"{place}: {jobs.describe_overrun(turn.budget)}", file=sys.stderr)

    started = time.monotonic()
    with jobs.watchdog().watch(turn.budget, on_slow) if timed else nullcontext():
        choice = jobs.decide(bot, turn)
        jobs.draw_stance(bot, turn, choice)  # The fault may be there.
    took_s = time.monotonic() - started
    jobs.pickle_memory(turn)
    _print_choice(choice, took_s)
    return not slow_lines


def _run_program(build: Build, positions: list[Position], timed: bool) -> bool:
    """Start a program, give it the match so far, and then ask it for the saved move."""
    faults: list[Fault] = []
    program = Program(
        build,
        TrustedLauncher(),
        timed=timed,
        timeout_s=default_timeout_s(positions[-1].nodes, positions[-1].budget),
        echo=local_bots.echo_to_terminal,
    )
    with closing(program):
        for step in positions:
            if not step.state["legal"]:
                program.observe(step.state)
                continue
            faults.clear()  # An earlier move may have been slow.
            started = time.monotonic()
            choice = program.answer(step, faults.append).choice
            took_s = time.monotonic() - started
            if isinstance(choice, Resign):
                break
    for fault in faults:
        print(f"{build.package.name}, turn {step.state['turn']}: {fault}", file=sys.stderr)
    if not any(fault.loses for fault in faults):
        _print_choice(choice, took_s)
    return not faults


def _match_so_far(position: Position, file: Path) -> list[Position]:
    """Return the states that a program had read, which are its memory, and then this position."""
    try:
        lines = pickle.loads(position.memory).get("earlier", []) if position.memory else []
        states = [check_state(json.loads(line), file) for line in lines]
    except (ValueError, TypeError, AttributeError, ImportError, RecursionError):
        raise BotError(f"{file}: its memory is not that of a program") from None
    optional = {"clocks": None, "result": None}
    return [replace(position, state=cast(State, optional | s)) for s in [*states, position.state]]


def _print_choice(choice: Choice | Resign, took_s: float) -> None:
    took = f"in {took_s * 1000:.0f} ms"
    if isinstance(choice, Resign):
        print("resigned", took)
    else:
        print("chose", choice.move, took + (f": {choice.note}" if choice.note else ""))
