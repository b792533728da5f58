"""Bot packages: a bot's files, with a manifest that says how to build and run them.

`reading` makes a package from a path, a zip or files in memory, and runs none of its code. The
manifest comes from `bot.toml` (`manifest`), or from the one bot that the files plainly hold
(`detection`, with `python_bots` and `toolchains`). `builds` builds a package in the `build_cache`,
with `tools` to find the compilers and `build_output` to check what a build leaves.
"""

from duelhall.packages.builds import Build, BuildError, MissingToolError, build_package
from duelhall.packages.detection import is_bot_file
from duelhall.packages.manifest import Manifest
from duelhall.packages.package import BotPackage
from duelhall.packages.reading import (
    builtin_package,
    is_package_path,
    package_from_archive,
    package_from_files,
    read_folder,
    read_package,
)

__all__ = [
    "BotPackage",
    "Build",
    "BuildError",
    "Manifest",
    "MissingToolError",
    "build_package",
    "builtin_package",
    "is_bot_file",
    "is_package_path",
    "package_from_archive",
    "package_from_files",
    "read_folder",
    "read_package",
]
