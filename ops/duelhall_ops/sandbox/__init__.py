"""Runs programs that nobody has read, for the arena and the runner. It needs Linux, but no root.

`launcher` is the host's end. It asks `fork_server` for a `monitor` for each program. The monitor
starts the program through `confinement`, which leaves it the files of `runtimes` and the system
calls of `syscalls`, and stops it when `usage` finds it over a limit. It imports only the SDK.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from duelhall.launcher import Launcher, LaunchError, Limits, TrustedLauncher

__all__ = ["NoSandboxError", "open_launcher"]


class NoSandboxError(LaunchError):
    """This machine cannot run a program in a sandbox, for the reason in `cause`."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return (
            f"there is no sandbox for bots here: {self.cause}. Use Linux 5.13 or later, or "
            "bubblewrap on an older one, or Duelhall's container (docs/operators/sandbox.md). "
            "For code that you trust, --trusted runs it without a sandbox"
        )


def open_launcher(limits: Limits, *, trusted: bool, private: Iterable[Path] = ()) -> Launcher:
    """Return a sandbox that has been shown to work, or if `trusted`, a launcher without one.

    Raises:
        NoSandboxError: This machine has no sandbox.
        DuelhallError: One of the `private` paths lies where bots may read.
    """
    if trusted:
        return TrustedLauncher(limits)
    if sys.platform == "linux":
        from duelhall_ops.sandbox.launcher import SandboxLauncher

        try:
            return SandboxLauncher(limits, private)
        except LaunchError as error:
            raise NoSandboxError(str(error)) from None
    raise NoSandboxError("this system is not Linux")
