"""Downloads and builds the versions of bots, and holds their builds while they are needed."""

import asyncio
from collections.abc import Set
from typing import cast

from duelhall.packages import Build, build_package, package_from_archive
from duelhall_ops.runner.api import RunnerApi, Upload
from duelhall_ops.runner.host import Host


class BuildStore:
    """A runner's builds by their upload's digest. The cache deletes none that is held here."""

    def __init__(self, api: RunnerApi, host: Host) -> None:
        self._api = api
        self._host = host
        self.slots = max(1, len(host.cores) // 2)
        """How many builds run at once. New uploads have as many again, so that they never wait."""
        self._rebuilding = asyncio.Semaphore(self.slots)
        self._builds: dict[str, Build] = {}

    async def get(self, upload: Upload) -> Build:
        """Return a version's build, and make it in its turn if it is not there."""
        if build := self._find(upload):
            return build
        async with self._rebuilding:
            return await self.build_now(upload)

    async def build_now(self, upload: Upload) -> Build:
        """Return a version's build. Raise `BotError` if it does not build, or `LaunchError`."""
        if not (build := self._find(upload)):
            archive = await self._api.package(upload)
            build = await asyncio.to_thread(self._build, upload, archive)
            self._builds[upload.digest] = build
        return build

    def keep_only(self, digests: Set[str]) -> None:
        self._builds = {key: build for key, build in self._builds.items() if key in digests}

    def _find(self, upload: Upload) -> Build | None:
        build = self._builds.get(upload.digest)
        return build if build and build.folder.is_dir() else None  # Anyone may empty a cache.

    def _build(self, upload: Upload, archive: bytes) -> Build:
        package = package_from_archive(upload.filename, archive)
        build = build_package(package, self._host.launcher, self._host.cache)
        # The files are on disk by now, and those of hundreds of bots would not fit in memory.
        cast(dict[str, bytes], package.files).clear()
        return build
