"""Lets two bot files share a process, though their modules have the same names."""

import sys
from pathlib import Path
from types import ModuleType


class PrivateImports:
    """Makes the modules of `folder` importable inside a `with` block, and only there.

    Two versions of a bot are typically two copies of one folder, with helper modules of one name.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._modules: dict[str, ModuleType] = {}
        self._examined = set(sys.modules)

    def __enter__(self) -> None:
        self._outer_path = sys.path
        sys.path = [str(self._folder), *sys.path]
        sys.modules.update(self._modules)
        self._module_count = len(sys.modules)

    def __exit__(self, *_: object) -> None:
        sys.path = self._outer_path
        if len(sys.modules) != self._module_count:
            new = sys.modules.keys() - self._examined
            self._modules |= {name: sys.modules[name] for name in new if self._is_in_folder(name)}
            self._examined |= new
        for name in self._modules:
            sys.modules.pop(name, None)

    def _is_in_folder(self, name: str) -> bool:
        top = sys.modules.get(name.partition(".")[0])
        locations = getattr(top, "__path__", None) or [getattr(top, "__file__", None) or ""]
        return any(Path(location).parent == self._folder for location in locations)
