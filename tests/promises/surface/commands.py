"""The commands with their flags and arguments, and the environment's variables."""

import re
from pathlib import Path

import typer
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

import duelhall_cli
from duelhall_cli.main import app
from duelhall_server.core.settings import Settings
from tests.promises.surface.schemas import taken
from tests.promises.surface.terms import STEP, terms

# The other defaults are limits and waits, which a release may tune.
_FIXED_DEFAULTS = ("host", "port", "db", "log_format")


def commands():
    return command("duelhall", typer.main.get_command(app))


def command(place, group):
    found = {place: {}}
    arguments = [one for one in group.params if one.param_type_name == "argument"]
    for one in group.params:
        if one in arguments:
            names = [f"argument {arguments.index(one) + 1}"]
        else:
            names = [*one.opts, *one.secondary_opts]
        for name in names:
            found |= _parameter(place + STEP + name, one)
        if one in arguments:  # Or two of one type could change places unnoticed.
            found[place + STEP + names[0]]["is"] = one.name
    for name, inner in getattr(group, "commands", {}).items():
        found |= command(f"{place} {name}", inner)
    return found


def _parameter(place, one):
    schema = TypeAdapter(one.type_descriptor.annotation).json_schema()
    found = taken(place, schema, schema, one.required)
    if one.default is not None:
        found[place]["default"] = to_jsonable_python(one.default)
    found[place] |= terms(
        minimum=getattr(one, "min", None),
        maximum=getattr(one, "max", None),
        has=one.envvar and [one.envvar],
    )
    return found


def settings():
    schema, found = Settings.model_json_schema(), {"environment": {}}
    cli = Path(duelhall_cli.__file__).parent
    for file in cli.rglob("*.py"):
        for name in re.findall(r'"(DUELHALL_[A-Z_]+)"', file.read_text("utf-8")):
            found[f"environment{STEP}{name}"] = {}
    for name, field in schema["properties"].items():
        if name not in _FIXED_DEFAULTS:
            field.pop("default", None)
        place = f"environment{STEP}{Settings.model_config['env_prefix']}{name.upper()}"
        found |= taken(place, field, schema, name in schema.get("required", []))
    return found
