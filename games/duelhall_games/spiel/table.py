"""Reads and writes games.json: what the survey found out about each of OpenSpiel's games."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from importlib.resources import files
from typing import TypeAlias

from duelhall_games.contract import Options
from duelhall_games.values import Json

Value: TypeAlias = str | bool | int


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A playable game. Every combination of its `seats` and `options` has been tested."""

    name: str
    title: str
    seats: list[int]
    """Each number of seats that it takes."""

    options: dict[str, list[Value]] = field(default_factory=dict)
    """The values of each parameter that a match may set, with the default first."""

    fixed: dict[str, Value] = field(default_factory=dict)
    """Parameters that always have a value other than OpenSpiel's default."""

    per_seat: dict[str, str] = field(default_factory=dict)
    """Parameters that are a list with a word for each seat, and that word."""

    load_first: dict[str, Value] = field(default_factory=dict)
    """Parameters under which a state must be made before any other, to size a shared table."""

    seats_parameter: str | None = None
    seed_parameter: str | None = None
    """The parameter that seeds a game which samples its own chance."""

    has_secrets: bool = False
    secret_options: dict[str, list[Value]] = field(default_factory=dict)
    """The values that bring secrets into a game that otherwise has none."""

    observes_by_information_state: bool = False
    """Whether a seat gets its information state, because the game has no observation string."""

    has_public_observation: bool = False
    """Whether a game with secrets has a text that is safe for spectators."""

    can_resample: bool = False
    """Whether OpenSpiel can draw the secrets again, using only what the mover knows."""

    @property
    def can_sample(self) -> bool:
        return self.can_resample or not self.has_secrets

    def keeps_secrets(self, options: Options) -> bool:
        chosen = (options[name] in values for name, values in self.secret_options.items())
        return self.has_secrets or any(chosen)


@dataclass(frozen=True)
class Table:
    version: str
    """The version of OpenSpiel that was surveyed, and the only one that is played."""

    games: Mapping[str, Entry]
    refused: Mapping[str, str]
    """Why each other game cannot be played."""


@cache
def read_table() -> Table:
    data = json.loads(files(__package__).joinpath("games.json").read_text("utf-8"))
    games = {name: Entry(name=name, **entry) for name, entry in data["games"].items()}
    return Table(data["version"], games, data["refused"])


def table_text(table: Table) -> str:
    """Return the contents of games.json, with a line for each game."""
    games = {name: _without_defaults(entry) for name, entry in table.games.items()}
    return (
        f'{{\n"version": {json.dumps(table.version)},\n'
        f'"games": {_by_line(games)},\n"refused": {_by_line(table.refused)}\n}}\n'
    )


def _without_defaults(entry: Entry) -> Json:
    names = [each.name for each in fields(entry) if each.name != "name"]
    return {name: getattr(entry, name) for name in names if getattr(entry, name)}


def _by_line(values: Mapping[str, object]) -> str:
    lines = (f"  {json.dumps(name)}: {json.dumps(values[name])}" for name in sorted(values))
    return "{\n" + ",\n".join(lines) + "\n}"
