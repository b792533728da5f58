"""Describes what the calls between nodes put on the wire.

Arguments travel by position, and objects as maps of their fields. So the description has field
names and types, but no name of a parameter or a class. To record it:

    uv run python -m tests.server.rpc.snapshot
"""

import dataclasses
import inspect
import json
import pkgutil
from collections.abc import Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import BaseModel

import duelhall_server
from duelhall_server.rpc.peers import RPC_VERSION, name_of

SNAPSHOT = Path(__file__).with_name("procedures.json")


def procedures():
    """Return every `@procedure` method of the server."""
    modules = pkgutil.walk_packages(duelhall_server.__path__, "duelhall_server.")
    return {
        member
        for module in modules
        for _, owner in inspect.getmembers(pkgutil.resolve_name(module.name), inspect.isclass)
        for member in vars(owner).values()
        if inspect.isfunction(member) and hasattr(member, "procedure_name")
    }


def describe_all():
    by_name = {name_of(method): describe(method) for method in procedures()}
    return {"version": RPC_VERSION, "procedures": dict(sorted(by_name.items()))}


def describe(method):
    """Return the shapes of a method's arguments and, if it is called for one, of its answer."""
    hints = get_type_hints(method)
    _, *parameters = inspect.signature(method).parameters
    description = {"arguments": [shape(hints[name]) for name in parameters if name != "on_done"]}
    if inspect.iscoroutinefunction(method):
        description["answer"] = shape(hints["return"])
    elif "on_done" in parameters:
        (outcome,), _ = get_args(hints["on_done"])
        description["answer"] = shape(get_args(outcome)[0])
    return description


def shape(hint):
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        return shape(arguments[0])
    if origin in (Union, UnionType):
        return " | ".join(sorted({shape(each) for each in arguments}))
    if origin is Literal:
        return " | ".join(sorted(map(repr, arguments)))
    if hint in (NoneType, Any, object, Ellipsis):
        return {NoneType: "null", Ellipsis: "..."}.get(hint, "any")
    if hint in (bool, int, float, str, bytes):
        return hint.__name__
    if fields := _fields(origin):
        if issubclass(origin, tuple):
            return f"[{', '.join(map(shape, fields.values()))}]"
        return f"{{{', '.join(f'{name}: {shape(fields[name])}' for name in sorted(fields))}}}"
    if issubclass(origin, Mapping):
        return f"{{{': '.join(map(shape, arguments))}}}"
    if origin is tuple:
        return f"[{', '.join(map(shape, arguments))}]"
    (item,) = arguments
    return f"[{shape(item)}, ...]"


def _fields(cls):
    if issubclass(cls, BaseModel):
        return {name: field.annotation for name, field in cls.model_fields.items()}
    if dataclasses.is_dataclass(cls) or issubclass(cls, dict | tuple):  # TypedDict, NamedTuple
        return get_type_hints(cls)
    return None


if __name__ == "__main__":
    SNAPSHOT.write_text(json.dumps(describe_all(), indent=2) + "\n", "utf-8")
