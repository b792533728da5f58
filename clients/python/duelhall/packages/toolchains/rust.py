"""Rust, built with rustc alone."""

import re

from duelhall.errors import BotError
from duelhall.packages.manifest import MANIFEST_NAME, Manifest, parse_toml
from duelhall.packages.toolchains.commands import (
    EXECUTABLE,
    RUN_EXECUTABLE,
    Files,
    command,
    file_argument,
    files_matching,
)

SUFFIXES = (".rs",)

_MAIN = re.compile(r"\bfn\s++main\s*+\(")
_DEFAULT_EDITION = "2021"


def main_files(files: Files) -> list[str]:
    return [path for path in files_matching(files, SUFFIXES, _MAIN) if path != "build.rs"]


def manifest(files: Files, main: str) -> Manifest:
    """Compile the main file, from which rustc finds the modules."""
    edition = _cargo_edition(files) if "Cargo.toml" in files else _DEFAULT_EDITION
    options = ["-O", "--edition", edition, "--crate-name", "bot", "-o", EXECUTABLE]
    return Manifest(build=command("rustc", *options, file_argument(main)), run=RUN_EXECUTABLE)


def _cargo_edition(files: Files) -> str:
    """Return the edition of a Cargo project. Raise `BotError` if only Cargo can build it."""
    cargo = parse_toml("Cargo.toml", files["Cargo.toml"])
    if cargo.get("dependencies") or "src/lib.rs" in files or "build.rs" in files:
        raise BotError(
            f"it has dependencies, a library or a build script; add a {MANIFEST_NAME} with "
            'build = "cargo build --release --offline" and its `run`, and bring any crates along '
            "with `cargo vendor`, since nothing is downloaded"
        )
    package = cargo.get("package")
    # Cargo takes a package that names no edition for the oldest.
    edition = package.get("edition", "2015") if isinstance(package, dict) else None
    return edition if isinstance(edition, str) and edition.isdigit() else _DEFAULT_EDITION
