"""Plays variants of a game in a child process, to learn whether a server can afford them."""

import faulthandler
import gc
import json
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from duelhall_games.chance import Chance, FastChance
from duelhall_games.contract import Options
from duelhall_games.spiel import library
from duelhall_games.spiel.game import SpielGame, class_for
from duelhall_games.spiel.state import Setup, SpielState
from duelhall_games.spiel.survey.secrecy import Findings, KnownFacts, LeakError, examine
from duelhall_games.spiel.table import Entry
from duelhall_games.values import Json

T = TypeVar("T")

MAX_LOAD_SECONDS = 1.0
MAX_STEP_SECONDS = 0.02
MAX_MESSAGE_BYTES = 48 * 1024
_VARIANT_CPU_SECONDS = 60
_MEASURED_STEPS = 20


class UnfitError(Exception):
    """A game or a variant cannot be offered. Its arguments are the cause, and then any details."""

    @property
    def cause(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return "; ".join(map(str, self.args))


class Variant(NamedTuple):
    options: Options
    seat_count: int


def run_trials(
    entry: Entry, variants: list[Variant], playouts: int, known: KnownFacts
) -> list[Findings]:
    """Return what each variant keeps secret. Raises `UnfitError` if any of them fails."""
    return _in_child(partial(_try_variants, entry, variants, playouts, known))


def run_side_by_side(entry: Entry, first: Variant, second: Variant) -> None:
    """Raise `UnfitError` if a match of `first` is disturbed when one of `second` starts."""
    _in_child(partial(_try_side_by_side, entry, first, second))


def _in_child(trial: Callable[[Path], T]) -> T:
    """Run a trial in a new process. It is given the file that has all that the process prints."""
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as child:
        output = Path(folder, "output")
        try:
            return child.submit(_redirected, trial, output).result()
        except BrokenProcessPool:
            raise UnfitError("it crashes or hangs the process", _start_of(output)) from None


def _redirected(trial: Callable[[Path], T], output: Path) -> T:
    with output.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    faulthandler.enable(2)
    gc.freeze()  # A collection of the parent's objects would be timed as part of a step.
    return trial(output)


def _start_of(output: Path) -> str:
    return output.read_text("utf-8", errors="replace")[:200].strip()


@contextmanager
def _trying(variant: Variant) -> Iterator[None]:
    """End the process if the block hangs, and turn its errors into `UnfitError`."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, _VARIANT_CPU_SECONDS)
    try:
        yield
    except (UnfitError, LeakError) as unfit:
        raise UnfitError(*unfit.args, variant) from None
    except Exception as error:
        raise UnfitError("it fails in play", repr(error)[:300], variant) from None


def _try_variants(
    entry: Entry, variants: list[Variant], playouts: int, known: KnownFacts, output: Path
) -> list[Findings]:
    plain, findings = replace(entry, has_public_observation=False, can_resample=False), []
    for number, variant in enumerate(variants):
        with _trying(variant):
            chance = FastChance(number)
            setup = _play(plain, variant, playouts, chance, output)
            found = examine(setup._replace(entry=entry), playouts, known, chance)
            output.write_bytes(b"")  # OpenSpiel complains when it is asked for what a game lacks.
            if found.has_public_observation or found.can_resample:
                _play(replace(entry, **asdict(found)), variant, 1, chance, output)
            findings.append(found)
    return findings


def _try_side_by_side(entry: Entry, first: Variant, second: Variant, output: Path) -> None:
    game = _game_of(entry)

    def start(variant: Variant) -> SpielState:
        return game.new_state(variant.options, [None] * variant.seat_count, FastChance(0))

    with _trying(first):
        state = start(first)
        alone = [_random_end(state.copy(), FastChance(seed)) for seed in range(3)]
        start(second)
        # Takes and overwrites freed memory, so that a state which still points there fails.
        _taken = [np.full(size, 255, np.uint8) for size in range(8, 2048, 8) for _ in range(8)]
        if alone != [_random_end(state.copy(), FastChance(seed)) for seed in range(3)]:
            raise UnfitError("a match changes when one with other options starts", second)


def _random_end(state: SpielState, chance: Chance) -> Json:
    while not state.result:
        legal = map(state.moves_for, state.movers())
        state.play_step([each[chance.below(len(each))] for each in legal], chance)
    return state.position()


def _game_of(entry: Entry) -> SpielGame:
    kind = class_for(entry)
    return kind(kind.default_rules())


def _play(entry: Entry, variant: Variant, playouts: int, chance: Chance, output: Path) -> Setup:
    """Play games as a server would, and return the setup of the last."""
    game, started = _game_of(entry), time.process_time()
    native = library.load(entry, variant.options, variant.seat_count, 0)
    if time.process_time() - started > MAX_LOAD_SECONDS:
        raise UnfitError("it takes too long to load")
    if native.num_players() != variant.seat_count:
        raise UnfitError(f"it seats {native.num_players()} whatever is asked")
    ends = [_play_out(game, variant, number, chance) for number in range(playouts)]
    if printed := _start_of(output):
        raise UnfitError("it prints to the terminal", printed)
    return ends[-1].setup


def _play_out(game: SpielGame, variant: Variant, number: int, chance: Chance) -> SpielState:
    """Play a game, and return its last state.

    The second game takes each first legal move and the third each last, which reaches lengths and
    corners that random moves do not.
    """
    state = game.new_state(variant.options, [None] * variant.seat_count, chance)
    while not state.result:
        legal = [state.moves_for(seat) for seat in state.movers()]
        moves = [each[{1: 0, 2: -1}.get(number, chance.below(len(each)))] for each in legal]
        # Past its opening, a long game is shown in full only now and then.
        is_shown = state.turn < _MEASURED_STEPS or chance.below(_MEASURED_STEPS) == 0
        state = _timed_step(game, variant.options, state, moves, chance, is_shown)
    _show(game, variant.options, state)
    again = game.from_position(state.position(), variant.options)
    if (again.turn, again.result, again.info()) != (state.turn, state.result, state.info()):
        raise UnfitError("its actions do not replay to the same end")
    return state


def _timed_step(
    game: SpielGame,
    options: Options,
    state: SpielState,
    moves: list[int],
    chance: Chance,
    is_shown: bool,
) -> SpielState:
    """Return the state after a step. A slow step is tried again, in case the machine was busy."""
    for _ in range(3):
        started, after = time.process_time(), state.copy()
        if is_shown:
            _show(game, options, state)
        after.play_step(moves, chance, [])
        if (seconds := time.process_time() - started) <= MAX_STEP_SECONDS:
            return after
    raise UnfitError("one move can take too long for a server", f"{seconds * 1000:.0f} ms")


def _show(game: SpielGame, options: Options, state: SpielState) -> None:
    """Do a server's work for each seat's message, and check the size and the text of it."""
    position = state.position()
    for seat in range(state.setup.seat_count):
        view = game.view(position, seat, options)
        size = len(json.dumps([view, state.legal_for(seat), state.labels_for(seat)]))
        if size > MAX_MESSAGE_BYTES:
            raise UnfitError("its observation or list of moves is too long", f"{size} bytes")
        if "\x1b" in view["observation"]:
            raise UnfitError("its observation has a terminal's escape codes")
