"""`serve --workers N`: runs several nodes, each in a child process, on one shared port."""

import asyncio
import logging
import sys
from functools import partial
from socket import socket

from duelhall.signals import run_until_stopped
from duelhall.supervisor import Child, ChildDiedError, Parent, keep_running, start_function
from duelhall_ops.serve.server import OnReady, serve
from duelhall_ops.serve.tasks import in_background
from duelhall_protocol import DuelhallError
from duelhall_server.app.listener import lan_urls, listen, url_of
from duelhall_server.app.tls import certificate_of
from duelhall_server.core.logging_setup import start_logging
from duelhall_server.core.settings import Settings

log = logging.getLogger("duelhall_server")

_STOP_TIMEOUT_S = 15


def serve_with_workers(settings: Settings, on_ready: OnReady) -> None:
    """Serve until Ctrl-C. A node that fails to start ends the command; a later one is replaced."""
    if not settings.nats:
        raise DuelhallError("--workers are nodes, and need --nats and a PostgreSQL --db")
    certificate = certificate_of(settings)

    async def main() -> None:
        with listen(settings.host, settings.port) as listener:
            start = partial(start_function, _run_node, settings, listener, grace_s=_STOP_TIMEOUT_S)
            started = [asyncio.Event() for _ in range(settings.workers)]
            async with in_background(keep_running(start, partial(_watch, e)) for e in started):
                for event in started:
                    await event.wait()
                on_ready(url_of(listener, certificate), lan_urls(listener, certificate))
                await asyncio.Future()

    run_until_stopped(main())


async def _watch(started: asyncio.Event, node: Child) -> None:
    """Set `started` once the node serves, and return when it has ended."""
    try:
        failure = await node.in_thread(node.receive)
    except ChildDiedError:
        failure = "a worker ended before it was ready"
    if failure and not started.is_set():
        raise DuelhallError(failure)
    if failure:
        log.warning("%s", failure)
    started.set()
    exit_code = await node.in_thread(node.wait)
    log.warning("a worker has ended with code %d, and another takes its place", exit_code)


def _run_node(parent: Parent, settings: Settings, listener: socket) -> None:
    """Serve in a child process. Send None once the node is ready, or else the error's text."""
    start_logging(settings.log_format, settings.log_level)
    try:
        serve(settings, lambda *_: parent.send(None), with_house=False, shared=listener)
    except DuelhallError as error:
        parent.send(str(error))
    except (EOFError, ConnectionError):  # The supervisor would take it for the parent's end.
        log.exception("a worker has failed")
        sys.exit(1)
