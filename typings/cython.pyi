# The part of Cython's pure-Python mode that the hot modules use, as mypy should see it.
import builtins
from typing import TypeAlias, TypeVar

_T = TypeVar("_T")

compiled: bool

int: TypeAlias = builtins.int
Py_ssize_t: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int
ulonglong: TypeAlias = builtins.int
short: TypeAlias = builtins.int
float: TypeAlias = builtins.float
double: TypeAlias = builtins.float
bint: TypeAlias = bool

def declare(kind: type[_T], value: _T) -> _T: ...
def cfunc(function: _T) -> _T: ...
def inline(function: _T) -> _T: ...
