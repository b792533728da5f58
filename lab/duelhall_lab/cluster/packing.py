"""Turns a job into bytes for a machine that has none of its files, and back."""

import io
import pickle
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeAlias

from duelhall import BotError
from duelhall.loading import BotFile
from duelhall_lab.work.copies import Copy, place_of
from duelhall_lab.work.helpers import belongings_of

Parcel: TypeAlias = dict[str, bytes]
"""One bot's files, by their places."""

MOST_BYTES = 256 * 1024 * 1024

_root = ContextVar[Path]("root")


class Packer:
    """It reads a bot's files once, so that their author may edit them while the run goes on."""

    def __init__(self, send: Callable[[Parcel], object]) -> None:
        """`send` returns what stands for a parcel from then on."""
        self._send = send
        self._known: dict[Path, tuple[str, list[str], object]] = {}

    def pack(self, job: Callable[[], object]) -> tuple[bytes, dict[str, object]]:
        """The job, and by each bot's place the parcel that it needs."""
        parcels: dict[str, object] = {}

        def reduce(bot: BotFile) -> tuple[Any, ...]:
            if bot.path.suffix.lower() != ".py":
                return _bot_file, (str(bot.path), bot.code)
            place, folders, parcel = self._known.get(bot.path) or self._read(bot)
            if parcel is not None:
                parcels[place] = parcel
            return _copy, (place, str(bot.path), bot.code, folders)

        pickler = pickle.Pickler(file := io.BytesIO())
        pickler.dispatch_table = {BotFile: reduce}
        try:
            pickler.dump(job)
        except (pickle.PicklingError, AttributeError, TypeError) as problem:
            raise BotError(f"a bot must pickle to reach a worker: {problem}") from None
        return file.getvalue(), parcels

    def _read(self, bot: BotFile) -> tuple[str, list[str], object]:
        try:
            files, folders = belongings_of(bot)
            if sum(sizes := [file.stat().st_size for file in files]) > MOST_BYTES:
                raise BotError(
                    f"the files of {bot.path} are over {MOST_BYTES >> 20} MiB; put "
                    f"{files[sizes.index(max(sizes))]} on the workers, and open it by its full path"
                )
            parcel = {place_of(file): file.read_bytes() for file in files}
        except OSError as problem:
            raise BotError(f"cannot read {problem.filename}: {problem.strerror}") from None
        sent = self._send(parcel) if parcel else None
        self._known[bot.path] = place_of(bot.path.resolve()), [*map(place_of, folders)], sent
        return self._known[bot.path]


def unpack(job: bytes, root: Path) -> Callable[[], object]:
    """Its parcels' files must lie under `root`."""
    _root.set(root)
    try:
        unpacked: Callable[[], object] = pickle.loads(job)
    except (ImportError, AttributeError) as problem:
        raise BotError(
            f"give a bot as a file, unless the workers can import it: {problem}"
        ) from None
    return unpacked


def _bot_file(path: str, code: bytes) -> BotFile:
    """A `Path` does not unpickle on another kind of system."""
    return BotFile(Path(path), code)


def _copy(place: str, name: str, code: bytes, folders: list[str]) -> Copy:
    copy = Copy.under(_root.get(), place, name, code, folders)
    copy.path.parent.mkdir(parents=True, exist_ok=True)
    return copy
