"""Describes the commands with their flags and arguments, and the environment variables."""

import re
from pathlib import Path

import typer
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

import duelhall_cli
from duelhall_cli.commands import app
from duelhall_server.core.settings import Settings
from tests.promises.surface.schemas import describe_input
from tests.promises.surface.terms import SEPARATOR, terms

# The other defaults are limits and waits, which a release may tune.
_FIXED_DEFAULTS = ("host", "port", "db", "log_format")


def commands():
    return command("duelhall", typer.main.get_command(app))


def command(place, group):
    """Describe a command and all of its subcommands."""
    found = {place: {}}
    arguments = [parameter for parameter in group.params if parameter.param_type_name == "argument"]
    for parameter in group.params:
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter) + 1}"]
        else:
            names = [*parameter.opts, *parameter.secondary_opts]
        for name in names:
            found |= _parameter(place + SEPARATOR + name, parameter)
        if parameter in arguments:  # Or two of one type could change places unnoticed.
            found[place + SEPARATOR + names[0]]["is"] = parameter.name
    for name, inner in getattr(group, "commands", {}).items():
        found |= command(f"{place} {name}", inner)
    return found


def _parameter(place, parameter):
    schema = TypeAdapter(parameter.type_descriptor.annotation).json_schema()
    found = describe_input(place, schema, schema, parameter.required)
    if parameter.default is not None:
        found[place]["default"] = to_jsonable_python(parameter.default)
    found[place] |= terms(
        minimum=getattr(parameter, "min", None),
        maximum=getattr(parameter, "max", None),
        has=parameter.envvar and [parameter.envvar],
    )
    return found


def settings():
    """Describe the environment variables that the server and the commands read."""
    schema, found = Settings.model_json_schema(), {"environment": {}}
    cli = Path(duelhall_cli.__file__).parent
    for file in cli.rglob("*.py"):
        for name in re.findall(r'"(DUELHALL_[A-Z_]+)"', file.read_text("utf-8")):
            found[f"environment{SEPARATOR}{name}"] = {}
    for name, field in schema["properties"].items():
        if name not in _FIXED_DEFAULTS:
            field.pop("default", None)
        place = f"environment{SEPARATOR}{Settings.model_config['env_prefix']}{name.upper()}"
        found |= describe_input(place, field, schema, name in schema.get("required", []))
    return found
