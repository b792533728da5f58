"""Pickles a job for a machine that has none of its bots' files, and unpickles it there."""

import io
import pickle
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from duelhall import BotError
from duelhall.loader import BotFile
from duelhall.local_bots import package_of, prepare_package
from duelhall.packages import BotPackage, Build
from duelhall.packages.dependencies import guess_dependencies
from duelhall_lab.play.remote_files import RemoteBotFile, mirror_path

FileBundle: TypeAlias = dict[str, bytes]
"""The contents of one bot's files, by their `mirror_path`. A package is one pickled file."""

MAX_BUNDLE_BYTES = 256 * 1024 * 1024

_root = ContextVar[Path]("root")


class JobPacker:
    """Pickles jobs. Each bot's files are read once, so their author may edit them meanwhile."""

    def __init__(self, upload: Callable[[FileBundle], object]) -> None:
        """`upload` sends a bundle to the cluster, and returns a reference to it."""
        self._upload = upload
        self._uploaded: dict[Path, tuple[str, list[str], object]] = {}
        self._packages: dict[BotPackage, tuple[str, object]] = {}

    def pack(self, job: Callable[[], object]) -> tuple[bytes, dict[str, object]]:
        """Return the pickled job, and a reference to the bundle of each bot in it."""
        bundles: dict[str, object] = {}

        def reduce(bot: BotFile | Build) -> tuple[Any, ...]:
            if package := package_of(bot):
                path, bundles[path] = self._upload_package(package)
                return _restore_package, (path, bot.code if isinstance(bot, BotFile) else b"")
            assert isinstance(bot, BotFile)
            if bot.path.suffix.lower() != ".py":
                return _restore_data_file, (str(bot.path), bot.code)
            if bot.path not in self._uploaded:
                self._uploaded[bot.path] = self._upload_files(bot)
            path, import_folders, bundle = self._uploaded[bot.path]
            if bundle is not None:
                bundles[path] = bundle
            return _restore_python_file, (path, str(bot.path), bot.code, import_folders)

        pickler = pickle.Pickler(file := io.BytesIO())
        pickler.dispatch_table = {BotFile: reduce, Build: reduce}
        try:
            pickler.dump(job)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise BotError(f"a bot must pickle to reach a worker: {error}") from None
        return file.getvalue(), bundles

    def _upload_package(self, package: BotPackage) -> tuple[str, object]:
        """Return where a worker keeps this package, and a reference to its bundle."""
        if package not in self._packages:
            path = f"duelhall-package-{len(self._packages)}.pickle"
            self._packages[package] = path, self._upload({path: pickle.dumps(package)})
        return self._packages[package]

    def _upload_files(self, bot: BotFile) -> tuple[str, list[str], object]:
        """Return the mirrored paths of the bot and its import folders, and its bundle if any."""
        try:
            files, folders = guess_dependencies(bot.path, bot.code)
            if sum(sizes := [file.stat().st_size for file in files]) > MAX_BUNDLE_BYTES:
                raise BotError(
                    f"the files of {bot.path} are over {MAX_BUNDLE_BYTES >> 20} MiB; put "
                    f"{files[sizes.index(max(sizes))]} on the workers, and open it by its full path"
                )
            bundle = {mirror_path(file): file.read_bytes() for file in files}
        except OSError as error:
            raise BotError(f"cannot read {error.filename}: {error.strerror}") from None
        reference = self._upload(bundle) if bundle else None
        return mirror_path(bot.path.resolve()), [*map(mirror_path, folders)], reference


def unpack(job: bytes, root: Path) -> Callable[[], object]:
    """Unpickle a job whose bundles have been written under `root`."""
    _root.set(root)
    try:
        unpacked: Callable[[], object] = pickle.loads(job)
    except (ImportError, AttributeError) as error:
        raise BotError(f"give a bot as a file, unless the workers can import it: {error}") from None
    return unpacked


def _restore_package(path: str, code: bytes) -> BotFile | Build:
    bot = _build_on_worker(_root.get() / path)
    # Training gives a package's bot other code.
    return bot._replace(code=code) if isinstance(bot, BotFile) else bot


@cache
def _build_on_worker(file: Path) -> BotFile | Build:
    """Build a package with this machine's own tools, since the author's build may not run here."""
    return prepare_package(pickle.loads(file.read_bytes()), scratch=file.parent)


def _restore_data_file(path: str, code: bytes) -> BotFile:
    # The path travels as text, because a `Path` does not unpickle on another kind of system.
    return BotFile(Path(path), code)


def _restore_python_file(path: str, name: str, code: bytes, folders: list[str]) -> RemoteBotFile:
    root = _root.get()
    bot = RemoteBotFile(root / path, code)
    bot.name, bot.root, bot.import_folders = name, root, [root / folder for folder in folders]
    bot.path.parent.mkdir(parents=True, exist_ok=True)
    return bot
