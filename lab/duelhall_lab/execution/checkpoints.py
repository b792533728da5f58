"""Saves a long run's state in `run.json`, so that the same command can resume it.

The file holds `format`, `command`, the run's settings under `terms`, and its state under `work`.
It names no class, but the fields of every `RunState` are part of its format.
"""

import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel

from duelhall.files import write_atomically
from duelhall_games import Json
from duelhall_lab.execution.progress import Progress, notify
from duelhall_protocol import DuelhallError

_FILE = "run.json"
_FORMAT = 1
_SAVE_INTERVAL_S = 5


class RunState(BaseModel, frozen=True, arbitrary_types_allowed=True):
    """A run's results so far. It is immutable, so Ctrl-C cannot leave half a step in it."""

    OUTPUT_FILES: ClassVar[tuple[str, ...]] = ()
    """What the run writes in its folder, besides `run.json`."""

    REUSE_WHEN_FINISHED: ClassVar[bool] = True
    """Whether the same command takes a finished run's results, or plays it all again."""

    done: int = 0


S = TypeVar("S", bound=RunState)


def read_run(folder: Path, command: str, state_class: type[S]) -> tuple[Json, S]:
    """Return the settings and the state of a saved run of this command."""
    with _open_run(folder, command) as saved:
        return saved["terms"], state_class.model_validate(saved["work"])


@contextmanager
def _open_run(folder: Path, command: str) -> Iterator[Json]:
    """Yield a run's file as JSON. An error of parsing in the block is reported as damage to it."""
    try:
        saved = json.loads((folder / _FILE).read_bytes())
        if saved["format"] != _FORMAT:
            raise DuelhallError(f"{folder} was written by a newer Duelhall; upgrade to read it")
        if saved["command"] != command:
            raise DuelhallError(
                f"{folder} holds a run of `lab {saved['command']}`, not `{command}`"
            )
        yield saved
    except OSError as error:
        raise DuelhallError(f"cannot read a run in {folder}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DuelhallError(f"{folder / _FILE} is not a run of the lab's, or is damaged") from None


class Checkpointer(Generic[S]):
    """Holds a run's state, shows its progress, and saves it now and then and at the end.

    Ctrl-C inside the `with` block ends only the block, and sets `was_interrupted`.
    """

    def __init__(self, folder: Path, command: str, settings: Json, initial: S, total: int) -> None:
        """Resume the run in `folder` if it has these settings, or else move it to a subfolder.

        `settings` are all that decides the results, except for `total`, the amount of work.
        """
        self._folder = folder
        self._command = command
        self._settings = json.loads(json.dumps(settings))
        self._total = total
        self.state = initial
        self.was_interrupted = False
        with self._writing():
            folder.mkdir(parents=True, exist_ok=True)
            if (folder / _FILE).exists():
                self._resume_or_archive()
            elif existing := self._existing_files():
                raise DuelhallError(f"this would overwrite {existing[0]}; give another --out")

    def __enter__(self) -> Self:
        self._saved_at = monotonic()
        self._progress = Progress(self._total, self.state.done).__enter__()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> bool:
        self._progress.__exit__()
        if self.state.done:
            self.save()
        self.was_interrupted = error_type is KeyboardInterrupt
        if self.was_interrupted:
            notify(f"Stopped at {self.state.done:,} of {self._total:,}. The same command goes on.")
        return self.was_interrupted

    def update(self, state: S, status: str = "") -> None:
        self.state = state
        self._progress.show(state.done, status)
        if monotonic() - self._saved_at > _SAVE_INTERVAL_S:
            self.save()

    def save(self) -> None:
        saved = {
            "format": _FORMAT,
            "command": self._command,
            "terms": self._settings,
            "work": self.state.model_dump(mode="json"),
        }
        with self._writing():
            write_atomically(self._folder / _FILE, json.dumps(saved).encode())
        self._saved_at = monotonic()

    def _resume_or_archive(self) -> None:
        with _open_run(self._folder, self._command) as saved:
            is_same_run = saved["terms"] == self._settings
            state = self.state.model_validate(saved["work"]) if is_same_run else None
        if state and (
            state.done < self._total or (state.done == self._total and state.REUSE_WHEN_FINISHED)
        ):
            self.state = state
            notify(f"Going on from {state.done:,} of {self._total:,}.")
            return
        archives = (self._folder / f"earlier-{number}" for number in itertools.count(1))
        archive = next(folder for folder in archives if not folder.exists())
        archive.mkdir()
        for file in self._existing_files():
            file.rename(archive / file.name)
        notify(f"{self._folder} held another run, which is now in {archive}.")

    def _existing_files(self) -> list[Path]:
        files = (self._folder / name for name in (_FILE, *self.state.OUTPUT_FILES))
        return [file for file in files if file.exists()]

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DuelhallError(f"cannot write in {self._folder}: {error.strerror}") from None
