"""Runs a Python bot, a script or a built-in bot as a program that speaks the line protocol.

Only lines of JSON leave this process, so a bot in a sandbox can send its host nothing to unpickle.

    python -m duelhall.python_program play BOT
    python -m duelhall.python_program describe BOT
    python -m duelhall.python_program deck BOT GAME
"""

import faulthandler
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from duelhall import jobs
from duelhall.bot import Bot, Choice
from duelhall.errors import BotError
from duelhall.faults import Fault
from duelhall.loader import load_bot
from duelhall.positions import Position

_Send: TypeAlias = Callable[[dict[str, Any]], None]


def main(mode: str, source: str, game: str = "") -> None:
    lines, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    # Keep the bot's own input and prints away from the protocol.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable()

    def send(message: dict[str, Any]) -> None:
        print(json.dumps(message), file=answers, flush=True)

    def run(source: str) -> None:
        sys.path.insert(0, str(Path.cwd()))
        bot = load_bot(source)
        if mode == "play":
            _play(bot, lines, send)
        elif mode == "deck":
            send({"deck": jobs.choose_deck(game, bot)})
        else:
            chooses_deck = type(bot).choose_deck is not Bot.choose_deck
            send({**jobs.read_profile(bot)._asdict(), "chooses_deck": chooses_deck})

    if error := jobs.run_job(run, source):
        print(error, file=sys.stderr)
        send({"fault": {"kind": "exception", "line": "", "cause": str(error)}})


def _play(bot: Bot, lines: Iterable[bytes], send: _Send) -> None:
    rules = json.loads(Path(os.environ["DUELHALL_RULES"]).read_bytes())
    memory = None
    for line in lines:
        state = json.loads(line)
        if state["legal"]:
            budget_s, nodes = state["budget_ms"] / 1000, state.get("nodes")
            position = Position(state, rules, memory, state["rng_seed"], budget_s, nodes)
            faults: list[Fault] = []
            report = partial(_note_fault, faults)
            choice, memory, draw = jobs.answer_move(bot, position, report, timed=False)
            if faults:
                kind, at, cause = faults[0].kind, faults[0].line, faults[0].cause
                send({"fault": {"kind": kind, "line": at, "cause": cause}})
            elif isinstance(choice, Choice):
                send({"move": choice.move, "note": choice.note, "draw": draw})
            else:
                send({"resign": True})
        elif state["result"] and state["result"]["reason"] not in ("aborted", "void"):
            jobs.after_match(state, state["seat"], memory, bot)


def _note_fault(faults: list[Fault], fault: Fault) -> None:
    faults.append(fault)
    if fault.kind == "exception" and not isinstance(sys.exception(), BotError):
        traceback.print_exc()


if __name__ == "__main__":
    main(*sys.argv[1:])
    sys.stderr.flush()
    os._exit(0)  # A thread that the bot has left running must not keep the process alive.
