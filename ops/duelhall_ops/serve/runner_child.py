"""What the runner's process of `up` runs. It is a module apart, so that it loads no server."""

from pathlib import Path

from duelhall.supervisor import Parent
from duelhall_protocol import DuelhallError
from duelhall_server.core.logging_setup import start_logging


def run_as_child(parent: Parent, url: str, private: tuple[Path, ...], log_format: str) -> None:
    """Receive a token and run a runner. If that fails, send whether it is for good, and why."""
    # Imported here, because the server's process imports this module too.
    from duelhall_ops.runner.config import RunnerConfig
    from duelhall_ops.runner.service import TokenRefusedError, run_runner
    from duelhall_ops.sandbox import NoSandboxError

    start_logging(log_format)
    try:
        # Its matches stop with the server, so it has none to finish.
        run_runner(RunnerConfig(url, parent.recv(), private=private), finishes_matches=False)
    except NoSandboxError as error:
        remedy = "run `duelhall runner` on Linux or in the container (docs/operators/runners.md)"
        parent.send((True, f"there is no sandbox here, as {error.cause}; to host bots, {remedy}"))
    except DuelhallError as error:
        parent.send((isinstance(error, TokenRefusedError), str(error)))
