"""A long run's work so far: shown as progress, and kept so that the same command can go on."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, ValidationError

from duelhall_games import Json
from duelhall_lab.work.progress import Progress
from duelhall_protocol import DuelhallError

FILE = "run.json"
FORMAT = 1
EARLIER = "earlier"

_SAVE_SECONDS = 5


class Work(BaseModel, frozen=True, arbitrary_types_allowed=True):
    """It is replaced and never changed, so Ctrl-C cannot leave half a step in it."""

    FILES: ClassVar[tuple[str, ...]]
    """What else the run writes in its folder."""

    STANDS: ClassVar[bool] = True
    """Whether a finished run answers the same command again."""

    done: int = 0


W = TypeVar("W", bound=Work)


def read_run(folder: Path, command: str, kind: type[W]) -> tuple[Json, W]:
    """A run's terms and work."""
    with _reading(folder, command) as saved:
        return saved["terms"], kind.model_validate(saved["work"])


@contextmanager
def _reading(folder: Path, command: str) -> Iterator[Json]:
    try:
        saved = json.loads((folder / FILE).read_bytes())
        if saved["format"] != FORMAT:
            raise DuelhallError(f"{folder} was written by a newer Duelhall; upgrade to read it")
        if saved["command"] != command:
            raise DuelhallError(
                f"{folder} holds a run of `lab {saved['command']}`, not `{command}`"
            )
        yield saved
    except OSError as problem:
        raise DuelhallError(f"cannot read a run in {folder}: {problem.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError, ValidationError):
        raise DuelhallError(f"{folder / FILE} is not a run of the lab's, or is damaged") from None


class Notebook(Generic[W]):
    """Within `with`, Ctrl-C ends the block and sets `was_stopped`."""

    def __init__(
        self,
        folder: Path,
        command: str,
        terms: Json,
        start: W,
        total: int,
        tell: Callable[[str], None],
    ) -> None:
        """`terms` are all that decides the work, but for how much of it there is to be."""
        self._folder = folder
        self._head = {"format": FORMAT, "command": command, "terms": json.loads(json.dumps(terms))}
        self._tell = tell
        self.work = start
        self.total = total
        self.was_stopped = False
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if (folder / FILE).exists():
                self._take_up(command)
            elif theirs := self._written():
                raise DuelhallError(
                    f"this would overwrite {folder / theirs[0]}; give another --out"
                )
        except OSError as problem:
            raise DuelhallError(f"cannot write in {folder}: {problem.strerror}") from None

    def __enter__(self) -> Self:
        self._saved_at = monotonic()
        self._progress = Progress(self.total, self.work.done).__enter__()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        self._progress.__exit__()
        if self.work.done:
            self.save()
        self.was_stopped = kind is KeyboardInterrupt
        if self.was_stopped:
            self._tell(
                f"Stopped at {self.work.done:,} of {self.total:,}. The same command goes on."
            )
        return self.was_stopped

    def note(self, work: W, news: str = "") -> None:
        self.work = work
        self._progress.show(work.done, news)
        if monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()

    def _take_up(self, command: str) -> None:
        with _reading(self._folder, command) as saved:
            is_ours = saved["terms"] == self._head["terms"]
            work = self.work.model_validate(saved["work"]) if is_ours else None
        if work and (work.done < self.total or (work.done == self.total and work.STANDS)):
            self.work = work
            self._tell(f"Going on from {work.done:,} of {self.total:,}.")
            return
        shelf = next(
            s for n in range(1, 10**6) if not (s := self._folder / f"{EARLIER}-{n}").exists()
        )
        shelf.mkdir()
        for name in self._written():
            (self._folder / name).rename(shelf / name)
        self._tell(f"{self._folder} held another run, which is now in {shelf}.")

    def _written(self) -> list[str]:
        return [name for name in (FILE, *self.work.FILES) if (self._folder / name).exists()]

    def save(self) -> None:
        draft = self._folder / f"{FILE}.partial"
        try:
            draft.write_text(json.dumps({**self._head, "work": self.work.model_dump(mode="json")}))
            draft.replace(self._folder / FILE)
        except OSError as problem:
            raise DuelhallError(f"cannot write in {self._folder}: {problem.strerror}") from None
        self._saved_at = monotonic()
