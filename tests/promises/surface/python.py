"""Describes the public Python names, with their signatures, members and fields."""

import ast
import dataclasses
import enum
import importlib
import inspect
import sys

from tests.promises.surface.sources import definition, is_alias, is_ours, name_of, statements, types
from tests.promises.surface.terms import SEPARATOR, terms

MODULES = ["duelhall", "duelhall_protocol", "duelhall_games", "duelhall_bots", "duelhall_lab"]
MODULES += ["duelhall_lab.zoo"]

# Users subclass these, and whatever has an abstract method.
_OPEN_CLASSES = {"Chance", "Evaluator", "State"}
_SPECIAL = {"__aenter__", "__aexit__", "__aiter__", "__enter__", "__exit__", "__iter__"}
_SPECIAL |= {"__call__", "__contains__", "__getitem__", "__len__"}


def python(modules=MODULES):
    loaded = [importlib.import_module(module) for module in modules]
    public = {name for module in loaded for name in module.__all__}
    found = {}
    for module in loaded:
        for name in module.__all__:
            place, value = f"{module.__name__}.{name}", getattr(module, name)
            module_name, node = definition(module.__name__, name)
            if isinstance(node, ast.ClassDef):
                found |= _describe_class(place, value, public)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                found |= _describe_function(place, node, module_name)
            elif is_alias(node):
                found[place] = {"is": " | ".join(types(node.value, module_name))}
            else:
                found[place] = {"gives": [type(value).__name__]}
    return found


def _describe_class(place, kind, public):
    bases = [b.__name__ for b in kind.__mro__[1:-1] if b.__name__ in public or _is_builtin(b)]
    found = {place: terms(has=sorted(bases) or None)}
    if issubclass(kind, enum.Enum):
        return found | {place + SEPARATOR + one.name: {"is": one.value} for one in kind}
    ours = [base for base in reversed(kind.__mro__) if is_ours(base.__module__)]
    is_open = any(inspect.isabstract(base) or base.__name__ in _OPEN_CLASSES for base in ours)
    members = {name: (node, base.__module__) for base in ours for name, node in _members(base)}
    for name, (node, module_name) in members.items():
        at = place + SEPARATOR + name
        if name.startswith("_") and name not in _SPECIAL:
            continue
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found[at] = terms(gives=types(getattr(node, "annotation", None), module_name))
        elif _decorators(node) & {"property", "cached_property"}:
            found[at] = terms(gives=types(node.returns, module_name))
        else:
            found |= _describe_function(at, node, module_name, is_method=True, is_open=is_open)
    for name in getattr(kind, "__abstractmethods__", ()):
        found.setdefault(place + SEPARATOR + name, {})["required"] = True
    constructor = place + SEPARATOR + "()"
    if "__init__" in members:
        return (
            found
            | {constructor: {}}
            | _describe_parameters(constructor, *members["__init__"], is_method=True)
        )
    return found | {constructor: {}} | _describe_fields(constructor, kind, members)


def _is_builtin(kind):
    return kind.__module__ == "builtins"


def _members(kind):
    """Return the name and the definition of each member, including those that `__init__` sets."""
    body = list(statements(definition(kind.__module__, kind.__name__)[1].body))
    declared = {name_of(node): node for node in body if name_of(node)}
    for node in ast.walk(declared.get("__init__", ast.Pass())):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                for one in getattr(target, "elts", [target]):
                    if isinstance(one, ast.Attribute) and ast.unparse(one.value) == "self":
                        declared.setdefault(one.attr, node)
    return [(name, node) for name, node in declared.items() if name != "model_config"]


def _decorators(node):
    return {ast.unparse(decorator) for decorator in node.decorator_list}


def _describe_function(place, node, module_name, is_method=False, is_open=False):
    marks = sorted(_decorators(node) & {"classmethod", "staticmethod"})
    marks += ["async def" if isinstance(node, ast.AsyncFunctionDef) else "def"]
    inner = _describe_parameters(
        place, node, module_name, is_method and "staticmethod" not in marks
    )
    own = terms(**{"is": " ".join(marks)}, gives=types(node.returns, module_name))
    if is_open:
        own["overridden"] = " ".join(at.rpartition(SEPARATOR)[2] for at in inner)
    return {place: own} | inner


def _describe_parameters(place, node, module_name, is_method):
    arguments = node.args
    ordered = (arguments.posonlyargs + arguments.args)[is_method:]
    defaults = dict(zip(reversed(ordered), reversed(arguments.defaults), strict=False))
    defaults |= dict(zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True))
    found = {}
    for one in ordered + arguments.kwonlyargs:
        found[place + SEPARATOR + one.arg] = terms(
            takes=types(one.annotation, module_name),
            position=ordered.index(one) + 1 if one in ordered else None,
            named=one not in arguments.posonlyargs,
            required=defaults.get(one) is None,
            default=defaults.get(one) and _default(defaults[one], module_name),
        )
    for stars, one in [("*", arguments.vararg), ("**", arguments.kwarg)]:
        if one:
            found[place + SEPARATOR + stars] = terms(takes=types(one.annotation, module_name))
    return found


def _default(node, module_name):
    value = getattr(sys.modules[module_name], node.id, None) if isinstance(node, ast.Name) else None
    return repr(value) if isinstance(value, str | int | float) else ast.unparse(node)


def _describe_fields(place, kind, members):
    """Describe the parameters of a constructor that is generated from the fields."""
    if not (
        dataclasses.is_dataclass(kind) or issubclass(kind, tuple) or "model_fields" in dir(kind)
    ):
        return {}
    found = {}
    for position, one in enumerate(inspect.signature(kind).parameters.values(), 1):
        if one.name.startswith("_"):
            continue
        node, module_name = members[one.name]
        is_plain = isinstance(one.default, str | int | float | tuple | None)
        found[place + SEPARATOR + one.name] = terms(
            takes=types(node.annotation, module_name),
            position=None if one.kind is one.KEYWORD_ONLY else position,
            named=True,
            required=one.default is one.empty,
            default=repr(one.default) if is_plain else None,
        )
    return found
