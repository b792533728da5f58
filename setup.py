"""Compiles the hot modules: every `.py` file that has a `.pxd` beside it."""

import os
import shlex
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOTS = ["games", "bots"]

# The last flag wins, and ours come after CFLAGS unless it is repeated.
FLAGS = [] if os.name == "nt" else ["-O3", "-g0", *shlex.split(os.environ.get("CFLAGS", ""))]


class AllOrNothing(build_ext):
    def run(self) -> None:
        self.parallel = os.cpu_count()
        # A failed optional build would leave the old binaries to shadow the edited sources.
        self._remove_binaries()
        super().run()

    def build_extensions(self) -> None:
        self.force = True
        super().build_extensions()
        # Compiled modules call each other in C, so they cannot be mixed with uncompiled ones.
        if not all(binary.exists() for binary in self._binaries()):
            self._remove_binaries()

    def _binaries(self) -> list[Path]:
        return [Path(self.get_ext_fullpath(extension.name)) for extension in self.extensions]

    def _remove_binaries(self) -> None:
        for binary in self._binaries():
            binary.unlink(missing_ok=True)


def hot_modules() -> list[Extension]:
    extensions = cythonize(
        [
            Extension(
                ".".join(declarations.relative_to(root).with_suffix("").parts),
                [declarations.with_suffix(".py").as_posix()],
                extra_compile_args=FLAGS,
            )
            for root in ROOTS
            for declarations in sorted(Path(root).rglob("*.pxd"))
        ],
        build_dir="build/cython",
        include_path=ROOTS,
        compiler_directives={"language_level": 3, "auto_pickle": False},
    )
    for extension in extensions:
        # Without a C compiler the same sources run as Python. `cythonize` drops this flag.
        extension.optional = True
    return extensions


setup(ext_modules=hot_modules(), cmdclass={"build_ext": AllOrNothing})
