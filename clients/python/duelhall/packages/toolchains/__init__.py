"""The default commands that build and run a program, with a module for each language.

Each module has `SUFFIXES`, `main_files` and `manifest`. Sources are only searched with patterns,
and those must take linear time, since anyone may have written the text.
"""

from collections.abc import Callable

from duelhall.errors import BotError
from duelhall.packages.manifest import MANIFEST_NAME, MAX_MANIFEST_BYTES, Manifest
from duelhall.packages.sources import is_utf16, suffix_of
from duelhall.packages.toolchains import c, go, java, javascript, rust
from duelhall.packages.toolchains.commands import Files

_LANGUAGES = (c, rust, go, java, javascript)
_MANIFESTS: dict[str, Callable[[Files, str], Manifest]] = {
    suffix: language.manifest for language in _LANGUAGES for suffix in language.SUFFIXES
}

SOURCE_SUFFIXES = tuple(_MANIFESTS)


def main_files(files: Files) -> list[str]:
    """Return the source files at which a program could start."""
    return [path for language in _LANGUAGES for path in language.main_files(files)]


def default_manifest(files: Files, main: str) -> Manifest:
    """Return the commands for the program that starts in the file `main`. Raises `BotError`."""
    if is_utf16(files[main]):
        raise BotError(f"{main} is saved as UTF-16; save it as UTF-8")
    manifest = _MANIFESTS[suffix_of(main)](files, main)
    if len(f"{manifest.build}{manifest.run}".encode()) > MAX_MANIFEST_BYTES:
        raise BotError(
            f"it has too many sources for one command; give `build` and `run` in a {MANIFEST_NAME}"
        )
    return manifest
