"""Reads definitions from their source, which neither Cython nor Python's version changes."""

import ast
import copy
import sys
from functools import cache
from pathlib import Path
from typing import TypeVar

_PLAIN = {"bint": "bool", "double": "float", "float": "float", "int": "int", "ulonglong": "int"}
_WRAPPERS = ("Annotated", "ClassVar", "Final")


@cache
def _parsed(file):
    return ast.parse(file.with_name(file.name.partition(".")[0] + ".py").read_bytes())


def statements(body):
    """Yield the statements of a body, including those under an `if`."""
    for node in body:
        yield from statements(node.body + node.orelse) if isinstance(node, ast.If) else [node]


def name_of(node):
    targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
    return getattr(node, "name", None) or getattr(targets[0], "id", None)


def definition(module, name):
    """Return the module and the statement that define `name`, or two Nones for a library's."""
    for node in statements(_parsed(Path(sys.modules[module].__file__)).body):
        if name_of(node) == name:
            return module, node
        if isinstance(node, ast.ImportFrom) and is_ours(node.module) and node.module in sys.modules:
            for alias in node.names:
                if (alias.asname or alias.name) == name:
                    return definition(node.module, alias.name)
    return None, None


def is_ours(module):
    return module.startswith("duelhall")


def is_alias(node):
    if isinstance(node, ast.Assign):
        return ast.unparse(node.value).startswith(("Annotated[", "Literal["))
    return isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias"


def types(annotation, module):
    """Return the members of an annotation's union as text, with aliases written out."""
    if annotation is None:
        return None
    names = map(ast.unparse, _members(_Expander(module).visit(copy.deepcopy(annotation))))
    return sorted({"any" if name in ("Any", "object") else name for name in names})


def _members(node):
    return _members(node.left) + _members(node.right) if isinstance(node, ast.BinOp) else [node]


class _Expander(ast.NodeTransformer):
    """Rewrites an annotation without aliases, quotes, wrappers or Cython types."""

    def __init__(self, module, argument=None):
        """`argument` stands for the type variable of a generic alias."""
        self.module, self.argument = module, argument

    def visit_Name(self, node):
        module, found = definition(self.module, node.id)
        if self.argument and module and isinstance(getattr(sys.modules[module], node.id), TypeVar):
            return self.argument
        return _Expander(module).visit(copy.deepcopy(found.value)) if is_alias(found) else node

    def visit_Attribute(self, node):
        is_cython = ast.unparse(node.value) == "cython"
        return ast.Name(_PLAIN[node.attr] if is_cython else node.attr)

    def visit_Constant(self, node):
        is_quoted = isinstance(node.value, str)
        return self.visit(ast.parse(node.value, mode="eval").body) if is_quoted else node

    def visit_Subscript(self, node):
        name = ast.unparse(node.value)
        if name in _WRAPPERS:
            return self.visit(node.slice.elts[0] if name == "Annotated" else node.slice)
        module, found = definition(self.module, name)
        if is_alias(found):
            return _Expander(module, self.visit(node.slice)).visit(copy.deepcopy(found.value))
        return node if name == "Literal" else self.generic_visit(node)
