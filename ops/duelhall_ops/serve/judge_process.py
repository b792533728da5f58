"""Gives a server the lab's judge, which runs in child processes."""

import asyncio
from collections.abc import Callable
from typing import Any

from duelhall.supervisor import Child, ChildDiedError, start_isolated
from duelhall_games import Json, Replay
from duelhall_ops.serve.judge_child import Position, Reply, run_as_child
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import State
from duelhall_server.reviews.judge import Estimates, JudgeError

_IDLE_TIMEOUT_S = 300


class ProcessJudge:
    """A `Judge` with a child for reviews and one for hints, so that neither waits for the other."""

    def __init__(self) -> None:
        self._reviewer, self._hinter = _OnDemandChild(), _OnDemandChild()

    async def review(self, replay: Replay, on_progress: Callable[[float], None]) -> Estimates:
        return Estimates.model_validate(await self._reviewer.run(replay, on_progress))

    async def best_move(self, rules: Json, state: State) -> str:
        move: str = await self._hinter.run(Position(rules, state), lambda _: None)
        return move

    async def close(self) -> None:
        await asyncio.gather(self._reviewer.stop(), self._hinter.stop())


class _OnDemandChild:
    """A child that is started for a task, and stopped when it is idle or a task is given up."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._idle_timer: asyncio.TimerHandle | None = None

    async def run(self, task: Replay | Position, on_progress: Callable[[float], None]) -> Any:
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            kind, value = await self._exchange(task, on_progress)
        except (ChildDiedError, OSError) as error:
            self._kill()
            raise JudgeError(f"the judge has stopped: {error}") from None
        except asyncio.CancelledError:
            await self.stop()
            raise
        self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_TIMEOUT_S, self._kill)
        if kind is Reply.UNSUPPORTED:
            raise Refusal(Code.FORBIDDEN, value)
        if kind is Reply.FAILED:
            raise JudgeError(value)
        return value

    async def stop(self) -> None:
        if killing := self._kill():
            await asyncio.shield(killing)

    async def _exchange(
        self, task: Replay | Position, on_progress: Callable[[float], None]
    ) -> tuple[Reply, Any]:
        if not (self._child and self._child.is_alive()):
            self._child = start_isolated(run_as_child)
        child = self._child
        await child.in_thread(child.send, task)
        while True:
            kind, value = await child.in_thread(child.receive)
            if kind is not Reply.PROGRESS:
                return kind, value
            on_progress(value)

    def _kill(self) -> asyncio.Future[int] | None:
        """Begin to end the child, in a thread, as a process may take long to die."""
        child, self._child = self._child, None
        return child.in_thread(child.kill) if child else None
