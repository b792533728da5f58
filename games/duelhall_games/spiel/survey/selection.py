"""Decides whether a game is offered, and with which seats and options."""

import itertools
import tomllib
from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files
from typing import Any

from duelhall_games.spiel.survey.secrecy import Findings, KnownFacts
from duelhall_games.spiel.survey.trial import UnfitError, Variant, run_side_by_side, run_trials
from duelhall_games.spiel.table import Entry, Value
from duelhall_protocol.messages import MAX_SEATS

_CANDIDATES = tomllib.loads(files(__package__).joinpath("candidates.toml").read_text("utf-8"))
_SEATS_PARAMETERS = ("players", "numPlayers", "num_players")
_DEFAULT_PLAYOUTS = 30
_VARIANT_PLAYOUTS = 3


def select(kind: Any, report: Callable[[str], None]) -> Entry:
    """Return the entry for a `pyspiel.GameType`, or raise `UnfitError`.

    It starts from the defaults, and takes each further number of seats or value of an option if
    that passes in every combination with what was taken before. `report` is told of the rest.
    """
    candidates = _CANDIDATES.get(kind.short_name, {})
    wanted = _wanted_entry(kind, candidates)
    known = KnownFacts(candidates.get("all_seeing", []), candidates.get("coarse_tensor", False))
    entry = _first_entry(wanted, known)
    additions: list[tuple[str | None, Value]] = [
        (None, count) for count in wanted.seats if count > entry.seats[0]
    ]
    additions += [(name, value) for name, values in wanted.options.items() for value in values[1:]]
    for name, value in additions:
        try:
            entry = _with_value(entry, name, value, known)
        except UnfitError as unfit:
            report(f"{entry.name} goes without {name or 'seats'}={value}: {unfit}")
    return entry


def _wanted_entry(kind: Any, candidates: dict[str, Any]) -> Entry:
    """Return the entry as it would be if every trial passed."""
    parameters = kind.parameter_specification
    if "refused" in candidates:
        raise UnfitError(candidates["refused"])
    if kind.dynamics.name == "MEAN_FIELD":
        raise UnfitError("it is a mean-field game, which has no seats")
    if not kind.default_loadable:
        raise UnfitError("it is built from a file or from another game, which no option may name")
    if kind.max_num_players < 2:
        raise UnfitError("it is for one player, and a match seats at least two")
    if not (kind.provides_observation_string or kind.provides_information_state_string):
        raise UnfitError("it has no observation for each seat")
    samples_itself = kind.chance_mode.name == "SAMPLED_STOCHASTIC"
    if samples_itself and "rng_seed" not in parameters:
        raise UnfitError("it samples its own chance, and takes no seed")
    return Entry(
        name=kind.short_name,
        title=kind.long_name,
        seats=list(range(max(2, kind.min_num_players), min(MAX_SEATS, kind.max_num_players) + 1)),
        options=candidates.get("options", {}),
        fixed=candidates.get("fixed", {}),
        per_seat=candidates.get("per_seat", {}),
        load_first=candidates.get("load_first", {}),
        seats_parameter=next((name for name in _SEATS_PARAMETERS if name in parameters), None),
        seed_parameter="rng_seed" if samples_itself else None,
        observes_by_information_state=not kind.provides_observation_string,
        has_public_observation=True,
        can_resample=True,
    )


def _first_entry(wanted: Entry, known: KnownFacts) -> Entry:
    """Return the entry with its default options alone, and the fewest seats that pass."""
    defaults = {name: values[:1] for name, values in wanted.options.items()}
    failures = []
    for count in wanted.seats:
        entry = replace(wanted, seats=[count], options=defaults)
        try:
            (found,) = run_trials(entry, _variants(entry), _DEFAULT_PLAYOUTS, known)
        except UnfitError as unfit:
            failures.append(unfit)
            continue
        return _limited_by(replace(entry, has_secrets=found.has_secrets), [found])
    raise failures[0] if failures else UnfitError(f"it needs more than {MAX_SEATS} players")


def _with_value(entry: Entry, name: str | None, value: Value, known: KnownFacts) -> Entry:
    """Return the entry with one more value of an option, or without a name, number of seats."""
    if name is None:
        new = replace(entry, seats=[int(value)])
        entry = replace(entry, seats=[*entry.seats, int(value)])
    else:
        new = replace(entry, options={**entry.options, name: [value]})
        entry = replace(entry, options={**entry.options, name: [*entry.options[name], value]})
    variants, usual = _variants(new), _variants(entry)[0]
    run_side_by_side(entry, usual, variants[0])
    run_side_by_side(entry, variants[0], usual)
    try:
        findings = run_trials(entry, variants, _VARIANT_PLAYOUTS, known)
    except UnfitError:
        if not entry.can_resample:
            raise
        # Resampling may be what fails, and to play matters more than to search.
        entry = replace(entry, can_resample=False)
        findings = run_trials(entry, variants, _VARIANT_PLAYOUTS, known)
    pairs = zip(variants, findings, strict=True)
    if any(found.has_secrets and not entry.keeps_secrets(each.options) for each, found in pairs):
        if name is None:
            raise UnfitError("it has secrets only with this many seats")
        values = [*entry.secret_options.get(name, []), value]
        entry = replace(entry, secret_options={**entry.secret_options, name: values})
    return _limited_by(entry, findings)


def _limited_by(entry: Entry, findings: list[Findings]) -> Entry:
    return replace(
        entry,
        has_public_observation=entry.has_public_observation
        and all(found.has_public_observation for found in findings),
        can_resample=entry.can_resample and all(found.can_resample for found in findings),
    )


def _variants(entry: Entry) -> list[Variant]:
    return [
        Variant(dict(zip(entry.options, values, strict=True)), count)
        for count in entry.seats
        for values in itertools.product(*entry.options.values())
    ]
