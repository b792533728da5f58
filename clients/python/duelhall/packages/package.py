"""A bot's files and manifest, as one value."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from duelhall.errors import BotError
from duelhall.packages.manifest import Manifest
from duelhall_protocol.bot_archives import BOT_LIMITS, ArchiveError, clean_paths


@dataclass(frozen=True, eq=False)
class BotPackage:
    """A bot as it was when it was read. It holds its bytes, so later edits do not reach it."""

    name: str
    """The path or name that the user gave, for messages."""
    files: Mapping[str, bytes] = field(repr=False)
    """The contents by relative path, with forward slashes."""
    manifest: Manifest

    @cached_property
    def digest(self) -> str:
        """A SHA-256 of the files and the entry, which is the same for a folder and its zip."""
        digest = hashlib.sha256(f"{self.manifest.entry or ''}\0".encode())
        for path in sorted(self.files):
            digest.update(f"{path}\0{len(self.files[path])}\0".encode())
            digest.update(self.files[path])
        return digest.hexdigest()

    @property
    def is_program(self) -> bool:
        """Whether the bot is a command that speaks the line protocol itself."""
        return self.manifest.run is not None

    def with_files(self, extra: Mapping[str, bytes]) -> "BotPackage":
        """Return the package with more files and the same manifest. Its own files win a clash.

        Raises `BotError` past a limit.
        """
        files = {**extra, **self.files}
        try:
            BOT_LIMITS.check(len(files), sum(map(len, files.values())))
            return BotPackage(self.name, clean_paths(files.items()), self.manifest)
        except ArchiveError as error:
            raise BotError(f"{self.name}: {error}") from None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BotPackage):
            return NotImplemented
        return (self.name, self.digest, self.manifest) == (other.name, other.digest, other.manifest)

    def __hash__(self) -> int:
        return hash((self.name, self.digest))
