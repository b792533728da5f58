"""Imports OpenSpiel, and loads its games with their parameters."""

import importlib
from functools import cache
from importlib import metadata
from typing import Any, TypeAlias

from duelhall_games.contract import Options
from duelhall_games.errors import Unsupported
from duelhall_games.spiel.table import Entry, Value, read_table
from duelhall_protocol import DuelhallError
from duelhall_protocol.extras import require_extra

NativeGame: TypeAlias = Any
"""A `pyspiel.Game`."""

NativeState: TypeAlias = Any
"""A `pyspiel.State`. An illegal action may end the process, so check each before applying it."""


def check_installed() -> None:
    """Raise `Unsupported` unless the surveyed version of OpenSpiel is installed."""
    try:
        require_extra("openspiel", "pyspiel")
    except DuelhallError as missing:
        raise Unsupported(str(missing)) from None
    if (found := _installed_version()) != (tested := read_table().version):
        raise Unsupported(
            f"this needs OpenSpiel {tested}, under which its games were tested, and {found} is "
            f"installed: run `pip install open-spiel=={tested}`"
        )


@cache
def _installed_version() -> str:
    try:
        return metadata.version("open-spiel")
    except metadata.PackageNotFoundError:  # It was built from source.
        return str(pyspiel().__version__)


def pyspiel() -> Any:
    """Return the module `pyspiel`. Raises `Unsupported` if it does not load."""
    try:
        return importlib.import_module("pyspiel")
    except ImportError as failure:
        raise Unsupported(f"OpenSpiel cannot be loaded: {failure}") from None


def load(entry: Entry, options: Options, seat_count: int, seed: int | None = None) -> NativeGame:
    """Return OpenSpiel's game. `seed` is given exactly if the entry has a `seed_parameter`."""
    if entry.load_first:
        _make_one_state(entry.name, tuple(entry.load_first.items()))
    parameters = {**entry.fixed, **{name: options[name] for name in entry.options}}
    parameters |= {name: " ".join([word] * seat_count) for name, word in entry.per_seat.items()}
    if entry.seats_parameter:
        parameters[entry.seats_parameter] = seat_count
    if entry.seed_parameter and seed is not None:
        # Such a game holds the random generator, so no two matches may share it.
        return _load(entry.name, (*parameters.items(), (entry.seed_parameter, seed)))
    return _load_shared(entry.name, tuple(parameters.items()))


def _load(name: str, parameters: tuple[tuple[str, Value], ...]) -> NativeGame:
    defaults = _default_parameters(name)
    # An option cannot be a fraction, so the table has those as text.
    typed = {k: float(v) if isinstance(defaults[k], float) else v for k, v in parameters}
    return pyspiel().load_game(name, typed)


# The table bounds this cache.
_load_shared = cache(_load)


@cache
def _make_one_state(name: str, parameters: tuple[tuple[str, Value], ...]) -> None:
    _load(name, parameters).new_initial_state()


@cache
def _default_parameters(name: str) -> dict[str, object]:
    kinds = game_types(with_python_games=name.startswith("python_"))
    return dict(kinds[name].parameter_specification)


def game_types(*, with_python_games: bool) -> dict[str, Any]:
    """Return each `pyspiel.GameType` by name. The games written in Python are slow to import."""
    if with_python_games:
        importlib.import_module("open_spiel.python.games")
    return {kind.short_name: kind for kind in pyspiel().registered_games()}


def public_observer(game: NativeGame) -> Any:
    """Return OpenSpiel's observer of what all seats know, or None if the game has none."""
    module = pyspiel()
    public = module.IIGObservationType(
        perfect_recall=False, public_info=True, private_info=module.PrivateInfoType.NONE
    )
    return importlib.import_module("open_spiel.python.observation").make_observation(game, public)
