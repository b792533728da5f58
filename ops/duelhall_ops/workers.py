"""`serve --workers N`: several nodes in processes of their own, which take turns at one port."""

import asyncio
import logging
import multiprocessing
import os
import signal
from multiprocessing.connection import Connection as Pipe
from socket import socket
from threading import Thread

from duelhall.stopping import run_until_stopped
from duelhall_ops.serve import OnReady, serve
from duelhall_protocol import DuelhallError
from duelhall_server.app.listener import lan_urls, listen, url_of
from duelhall_server.app.tls import certificate_of
from duelhall_server.core.logging_setup import start_logging
from duelhall_server.core.settings import Settings

log = logging.getLogger("duelhall_server")

_SPAWN = multiprocessing.get_context("spawn")
_STOP_SECONDS = 15
_RESTART_SECONDS = 1


def serve_with_workers(settings: Settings, on_ready: OnReady) -> None:
    if not settings.nats:
        raise DuelhallError("--workers are nodes, and need --nats and a PostgreSQL --db")
    certificate = certificate_of(settings)

    async def main() -> None:
        with listen(settings.host, settings.port) as listener:
            workers = [_Worker(settings, listener) for _ in range(settings.workers)]
            try:
                for worker in workers:
                    await worker.ready()
                on_ready(url_of(listener, certificate), lan_urls(listener, certificate))
                await asyncio.gather(*(worker.keep() for worker in workers))
            finally:
                for worker in workers:
                    worker.process.terminate()
                for worker in workers:
                    worker.process.join(_STOP_SECONDS)
                    worker.process.kill()

    run_until_stopped(main())


class _Worker:
    def __init__(self, settings: Settings, listener: socket) -> None:
        self._settings = settings
        self._listener = listener
        self._start()

    async def ready(self) -> None:
        try:
            problem = await asyncio.to_thread(self._pipe.recv)
        except EOFError:
            problem = "a worker ended before it was ready"
        if problem:
            raise DuelhallError(problem)

    async def keep(self) -> None:
        while True:
            await asyncio.sleep(_RESTART_SECONDS)
            if (code := self.process.exitcode) is not None:
                log.warning("a worker has ended with code %d, and another takes its place", code)
                self._start()
                try:
                    await self.ready()
                except DuelhallError as problem:
                    log.warning("%s", problem)

    def _start(self) -> None:
        self._pipe, theirs = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=_work, args=(self._settings, self._listener, theirs))
        self.process.start()
        theirs.close()


def _work(settings: Settings, listener: socket, pipe: Pipe) -> None:
    def stop_with_the_parent() -> None:
        """The pipe closes however the parent ends, kill -9 included."""
        pipe.poll(None)
        os.kill(os.getpid(), signal.SIGTERM)

    start_logging(settings.log_format, settings.log_level)
    Thread(target=stop_with_the_parent, daemon=True).start()
    try:
        serve(settings, lambda *_: pipe.send(None), with_house=False, shared=listener)
    except DuelhallError as problem:
        pipe.send(str(problem))
