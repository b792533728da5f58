"""Compiles the hot modules: every `.py` file that has a `.pxd` beside it."""

import os
import shlex
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

ROOTS = ["games", "bots"]

# The last flag wins, and ours come after CFLAGS unless it is repeated.
FLAGS = [] if os.name == "nt" else ["-O3", "-g0", *shlex.split(os.environ.get("CFLAGS", ""))]


class AllOrNothingBuild(build_ext):
    """Builds every extension or, if any fails, leaves none."""

    def run(self) -> None:
        self.parallel = os.cpu_count()
        # A failed optional build would leave the old binaries to shadow the edited sources.
        self._remove_binaries()
        super().run()

    def build_extensions(self) -> None:
        self.force = True
        if self._can_compile():
            self._translate()
            super().build_extensions()
        # Compiled modules call each other in C, so they cannot be mixed with uncompiled ones.
        if not all(binary.exists() for binary in self._binaries()):
            self._remove_binaries()

    def _can_compile(self) -> bool:
        """Return whether a C compiler works. Without one, the slow translation is skipped."""
        probe = Path(self.build_temp, "probe.c")
        probe.parent.mkdir(parents=True, exist_ok=True)
        probe.write_text("#include <Python.h>\n")
        try:
            self.compiler.compile([str(probe)], output_dir=self.build_temp)
        except (BaseError, CCompilerError) as problem:
            self.warn(f"the games will run uncompiled: {problem}")
            return False
        return True

    def _translate(self) -> None:
        translated = cythonize(
            self.extensions,
            build_dir="build/cython",
            include_path=ROOTS,
            compiler_directives={"language_level": 3, "auto_pickle": False},
            cache=os.environ.get("CYTHON_CACHE_DIR"),
        )
        sources = {extension.name: extension.sources for extension in translated}
        for extension in self.extensions:
            extension.sources = sources[extension.name]

    def _binaries(self) -> list[Path]:
        return [Path(self.get_ext_fullpath(extension.name)) for extension in self.extensions]

    def _remove_binaries(self) -> None:
        for binary in self._binaries():
            binary.unlink(missing_ok=True)


def hot_modules() -> list[Extension]:
    return [
        Extension(
            ".".join(declarations.relative_to(root).with_suffix("").parts),
            [declarations.with_suffix(".py").as_posix()],
            extra_compile_args=FLAGS,
            optional=True,  # Without a C compiler the same sources run as Python.
        )
        for root in ROOTS
        for declarations in sorted(Path(root).rglob("*.pxd"))
    ]


setup(ext_modules=hot_modules(), cmdclass={"build_ext": AllOrNothingBuild})
