"""A runner's main loop: it asks the server for work, and starts and stops bots and builds."""

import asyncio
import logging
import socket
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from duelhall.errors import Disconnected
from duelhall.http import HttpClient
from duelhall.online.workload import format_match_count
from duelhall.reconnect import is_temporary
from duelhall.signals import run_until_stopped
from duelhall_ops.runner.api import CachingHttpClient, NewUpload, RunnerApi, Verdict, Work, one_line
from duelhall_ops.runner.builds import BuildStore
from duelhall_ops.runner.capacity import Capacity, machine_memory_mb
from duelhall_ops.runner.config import RunnerConfig
from duelhall_ops.runner.context import BotContext
from duelhall_ops.runner.host import Host, HostError, open_host
from duelhall_ops.runner.hosted_bot import HostedBot
from duelhall_ops.runner.trials import judge_upload
from duelhall_protocol import Code, DuelhallError, Refusal

log = logging.getLogger("duelhall_runner")

FINISH_TIMEOUT_S = 30
"""How long a stopping runner waits for its matches, before it leaves them to the next."""

_FIRST_CONTACT_TIMEOUT_S = 10
_POLL_TIMEOUT_S = 20
_POLL_RETRY_DELAY_S = 0.5
_LEAVE_TIMEOUT_S = 2
_MAX_WAITING_LOGS = 500


class TokenRefusedError(DuelhallError):
    """The server does not accept the runner's token, so trying again cannot help."""


def run_runner(config: RunnerConfig, *, finishes_matches: bool = True) -> None:
    """Run until Ctrl-C or SIGTERM. Without `finishes_matches`, the first signal stops it at once.

    Raises:
        NoSandboxError: This machine has no sandbox, and the bots are not trusted.
        HostError: This machine can no longer run bots.
        TokenRefusedError: The token is wrong or revoked.
        Disconnected: The server cannot be reached at the start.
    """
    with open_host(config) as host:
        service = RunnerService(config, host)

        async def main() -> None:
            try:
                await service.run()
            finally:
                host.launcher.close()  # The loop waits for its threads, and those for their builds.

        run_until_stopped(main(), on_signal=service.interrupt if finishes_matches else None)


class RunnerService:
    """Does the work that one server gives to one runner."""

    def __init__(self, config: RunnerConfig, host: Host) -> None:
        self._config = config
        self._host = host
        self._name = one_line(config.name or socket.gethostname(), 64)
        self._bots: dict[str, tuple[HostedBot, asyncio.Task[None]]] = {}
        self._trials: dict[str, asyncio.Task[None]] = {}
        self._logs = asyncio.Queue[tuple[str, int, str]](_MAX_WAITING_LOGS)
        self._work: Work | None = None
        self._stopping = asyncio.Event()
        self._stopped = asyncio.Event()

    def interrupt(self) -> None:
        """Finish the running matches and stop. At a second call, leave them to the next runner."""
        (self._stopped if self._host.is_stopping else self._stopping).set()
        self._host.is_stopping = True

    async def run(self) -> None:
        """Work until cancelled or interrupted, and then give the work back to the server."""
        await self._host.check()
        url, token = self._config.url, self._config.token
        async with HttpClient(url, token) as http, CachingHttpClient(url) as self._bots_http:
            self._api = RunnerApi(http)
            self._builds = BuildStore(self._api, self._host)
            sending_logs = asyncio.create_task(self._send_logs())
            try:
                async with asyncio.TaskGroup() as self._group:
                    self._tasks: set[asyncio.Task[None]] = set()
                    self._start(self._poll())
                    self._start(self._finish_matches())
                    await self._stopped.wait()
                    for task in self._tasks:
                        task.cancel()
            except* DuelhallError as failures:
                raise failures.exceptions[0] from None
            finally:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LEAVE_TIMEOUT_S):
                        await self._logs.join()
                sending_logs.cancel()
                with suppress(TimeoutError, Disconnected, Refusal):
                    async with asyncio.timeout(_LEAVE_TIMEOUT_S):
                        await self._api.leave()

    def _start(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := self._group.create_task(job))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _poll(self) -> None:
        """Follow the server's work for ever. During an outage the bots keep their matches."""
        deadline, is_online = time.monotonic() + _FIRST_CONTACT_TIMEOUT_S, False
        while True:
            # A build that is listed even after its trial has ended has lost its verdict.
            self._trials = {key: task for key, task in self._trials.items() if not task.done()}
            try:
                work = await self._ask_for_work()
            except (Disconnected, Refusal) as error:
                is_late = not self._work and time.monotonic() > deadline
                if is_late or not (self._work or is_temporary(error)):
                    raise
                if is_online:
                    log.info("%s; trying again", error)
                is_online = False
                await asyncio.sleep(_POLL_RETRY_DELAY_S)
                continue
            self._apply(work)
            if not is_online:
                is_online = True
                where = "in a sandbox" if self._host.launcher.is_sandboxed else "WITHOUT A SANDBOX"
                log.info("this runner is online at %s, and runs bots %s", self._config.url, where)
            uploads = [*work.builds, *(version for bot in work.bots for version in bot.versions)]
            self._builds.keep_only({upload.digest for upload in uploads})

    async def _ask_for_work(self) -> Work:
        slots, max_bots = self._builds.slots, self._config.max_bots
        if self._host.is_stopping:
            slots = max_bots = 0
        revision = self._work.revision if self._work else None
        try:
            async with asyncio.timeout(_POLL_TIMEOUT_S):
                return await self._api.poll(self._name, slots, max_bots, revision)
        except TimeoutError:
            raise Disconnected(f"{self._config.url} does not answer") from None
        except Refusal as refusal:
            if refusal.code != Code.UNAUTHORIZED:
                raise
            raise TokenRefusedError(
                f"{self._config.url} refuses this runner's token, which is wrong or revoked; an "
                "operator gets a new one from `duelhall admin runner token create NAME`"
            ) from None

    def _apply(self, work: Work) -> None:
        """Start what is newly listed, stop what is not listed, and pass on what has changed."""
        earlier, self._work = self._work, work
        if not earlier:
            parts = (self._config.url, self._bots_http, self._api, self._host, self._builds)
            self._context = BotContext(*parts, self._capacity(work.move_ms), self._queue_log)
        elif work.move_ms != earlier.move_ms:
            self._context.capacity = self._capacity(work.move_ms)

        for gone in self._trials.keys() - {upload.id for upload in work.builds}:
            self._trials.pop(gone).cancel()
        for upload in work.builds:
            if upload.id not in self._trials and not self._host.is_stopping:
                self._trials[upload.id] = self._start(self._judge(upload, work.move_ms))

        for gone in self._bots.keys() - {assignment.id for assignment in work.bots}:
            self._bots.pop(gone)[1].cancel()
        is_same_capacity = earlier and earlier.move_ms == work.move_ms
        known = {each.id: each for each in earlier.bots} if earlier and is_same_capacity else {}
        for assignment in work.bots:
            if assignment.id not in self._bots:
                bot = HostedBot(assignment, self._context)
                self._bots[assignment.id] = (bot, self._start(bot.run()))
            elif assignment != known.get(assignment.id):
                self._bots[assignment.id][0].update(assignment)

    def _capacity(self, move_ms: int) -> Capacity:
        cores, config = len(self._host.cores), self._config
        if config.seats:
            capacity = Capacity(config.seats, cores, move_ms)
        else:
            capacity = Capacity.estimate(cores, move_ms, machine_memory_mb(), config.memory_mb)
        if capacity.is_overloaded:
            log.warning(
                "with all seats taken, a move could wait %.1f s for a core, and short clocks could "
                "run out; lower --seats or the server's DUELHALL_HOSTED_MOVE_MS",
                capacity.longest_move_ms / 1000,
            )
        return capacity

    async def _judge(self, upload: NewUpload, move_ms: int) -> None:
        try:
            verdict = await judge_upload(upload, self._builds, self._host, move_ms)
            if self._host.is_stopping and verdict.verdict != "passed":
                return  # The signal that stops this runner may have reached the build too.
            await self._api.report_verdict(upload, verdict)
        except HostError:
            raise
        except Exception as error:
            if not isinstance(error, Refusal):
                log.exception("the upload of %s has met a bug in the runner", upload.bot)
            problem = one_line(f"the runner could not check it: {error}")
            verdict = Verdict(verdict="unable", problem=problem)
            with suppress(Refusal):
                await self._api.report_verdict(upload, verdict)
        log.info("the upload of %s: %s", upload.bot, verdict.problem or "passed")

    def _queue_log(self, match: str, seat: int, text: str) -> None:
        with suppress(asyncio.QueueFull):
            self._logs.put_nowait((match, seat, text))

    async def _send_logs(self) -> None:
        while True:
            match, seat, text = await self._logs.get()
            try:
                await self._api.report_log(match, seat, text)
            except Refusal as refusal:
                log.warning("the log of match %s is refused: %s", match, refusal)
            self._logs.task_done()

    async def _finish_matches(self) -> None:
        """Once interrupted, take the bots off their ladders and stop when no match is left."""

        def running() -> int:
            return sum(bot.match_count for bot, _ in self._bots.values())

        await self._stopping.wait()
        for assignment in self._work.bots if self._work else ():
            self._bots[assignment.id][0].update(assignment)
        if running():
            message = "stopping: finishing %s; Ctrl-C again leaves them to the next runner"
            log.info(message, format_match_count(running()))
        deadline = time.monotonic() + FINISH_TIMEOUT_S
        while running() and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        self._stopped.set()
