"""Keeps a runner going beside the server of `up`, in a child process."""

import logging
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path

from duelhall.supervisor import Child, ChildDiedError, keep_running, start_isolated
from duelhall_ops.serve.runner_child import run_as_child
from duelhall_protocol import Refusal
from duelhall_server.app.application import Application
from duelhall_server.core.settings import Settings
from duelhall_server.db.urls import parse_url, sqlite_file
from duelhall_server.hosting.runner_tokens import provide_runner_token

log = logging.getLogger("duelhall_server")

_STOP_TIMEOUT_S = 5
_MAX_RESTART_DELAY_S = 60


class _HostingOffError(Exception):
    """The runner cannot work here, and starting it again would not help."""


async def keep_runner(settings: Settings, url: str, application: Callable[[], Application]) -> None:
    """Run a runner until cancelled, and replace it if it dies. Return if it cannot work here."""
    # A new token revokes the others of its name, and several nodes may each have a runner.
    name = f"up-{socket.gethostname()[:20]}-{url.rpartition(':')[2]}" if settings.nats else "up"

    async def watch(child: Child) -> None:
        try:
            # With the old token, a dead runner's lease ends, and its bots are free at once.
            child.send(await application().database.write(provide_runner_token, name))
            is_final, problem = await child.in_thread(child.receive)
        except (ChildDiedError, Refusal) as error:
            is_final, problem = False, str(error)
        if is_final:
            raise _HostingOffError(problem)
        log.warning("the runner has stopped, and another will take its place: %s", problem)

    arguments = (url, _private_files(settings), settings.log_format)
    start = partial(start_isolated, run_as_child, *arguments, grace_s=_STOP_TIMEOUT_S)
    try:
        await keep_running(start, watch, max_delay_s=_MAX_RESTART_DELAY_S)
    except _HostingOffError as error:
        log.warning("hosting is off: %s", " ".join(str(error).split()))
    except (ChildDiedError, OSError) as error:  # The server must outlive this.
        log.error("hosting is off: the runner cannot be started: %s", error)


def _private_files(settings: Settings) -> tuple[Path, ...]:
    files = (sqlite_file(parse_url(settings.db)), settings.tls_key or settings.tls_cert)
    return tuple(file.absolute() for file in files if file)
