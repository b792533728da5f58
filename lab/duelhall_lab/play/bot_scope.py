"""Lets two bots share a process, though their modules and data files have the same names."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from duelhall.loader import MODULE_NAME
from duelhall.tracebacks import LIBRARY_FOLDERS


class BotScope:
    """Gives a bot its own modules and working directory inside a `with` block, and only there.

    Two versions of a bot are typically two copies of one folder, with helper modules of one name.
    The bot's modules are those in `import_folders`, and in any folder that it adds to `sys.path`.
    Without a `working_folder` it keeps the process's.
    """

    def __init__(self, import_folders: Sequence[Path], working_folder: Path | None) -> None:
        self._import_folders = [str(folder) for folder in import_folders]
        self._working_folder: Path | str | None = working_folder
        self._modules: dict[str, ModuleType] = {}
        self._examined = dict(sys.modules)

    def __enter__(self) -> None:
        if self._working_folder:
            self._outer_folder = os.getcwd()  # noqa: PTH109
            os.chdir(self._working_folder)
        self._outer_path = sys.path
        sys.path = [*self._import_folders, *sys.path]
        self._path_length = len(sys.path)
        sys.modules.update(self._modules)
        self._modules_before = _summary_of_modules()

    def __exit__(self, *_: object) -> None:
        if len(sys.path) != self._path_length:
            self._keep_added_folders()
        if _summary_of_modules() != self._modules_before:
            self._keep_new_modules()
        sys.path = self._outer_path
        for name in self._modules:
            sys.modules.pop(name, None)
        if self._working_folder:
            self._working_folder = os.getcwd()  # noqa: PTH109
            os.chdir(self._outer_folder)

    def _keep_added_folders(self) -> None:
        for entry in [entry for entry in sys.path if entry not in self._outer_path]:
            # Python remembers where a relative entry led, which for the other bot is wrong.
            sys.path_importer_cache.pop(entry, None)
            if (folder := str(Path(entry).resolve())) not in self._import_folders:
                self._import_folders.append(folder)

    def _keep_new_modules(self) -> None:
        new = {n: m for n, m in sys.modules.copy().items() if self._examined.get(n) is not m}
        self._modules |= {name: module for name, module in new.items() if self._is_own(name)}
        self._examined |= new

    def _is_own(self, name: str) -> bool:
        top = sys.modules.get(name.partition(".")[0])
        locations = [*getattr(top, "__path__", []), getattr(top, "__file__", None)]
        folders = (Path(location).parent.resolve() for location in locations if location)
        # A library with C code cannot be imported twice, so libraries are shared.
        return any(
            str(folder) in self._import_folders and folder.name not in LIBRARY_FOLDERS
            for folder in folders
        )


def _summary_of_modules() -> tuple[int, ModuleType | None]:
    """Return what changes at an import, or when a bot's file takes the place of an earlier one."""
    return len(sys.modules), sys.modules.get(MODULE_NAME)
