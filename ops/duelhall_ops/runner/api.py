"""Calls the server's routes for runners, and keeps what all the bots read from its other routes."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal, TypeVar

from cachetools import TTLCache
from pydantic import BaseModel, Field

from duelhall.errors import Disconnected
from duelhall.http import HttpClient
from duelhall.reconnect import is_temporary
from duelhall_protocol import Code, Refusal

T = TypeVar("T")

_MAX_RETRY_DELAY_S = 2.0
_MAX_PROBLEM_LENGTH = 500
_LISTING_LIFETIME_S = 2.0


class Upload(BaseModel):
    """One version of a bot, as the server stores it."""

    id: str
    filename: str
    digest: str


class NewUpload(Upload):
    """A version that awaits its build, and a trial in `games`."""

    bot: str
    games: list[str]


class Version(Upload):
    """A version that has passed its trial. `games` is None if it plays all."""

    label: str
    games: list[str] | None


class Assignment(BaseModel):
    """A bot that this runner is to keep online."""

    id: str
    name: str
    token: Annotated[str, Field(repr=False)]
    version: str
    """The label of the live version."""
    versions: list[Version]
    paused: bool
    ladders: list[str]
    tournaments: list[str]
    frozen: dict[str, str]
    """By tournament, the label of the version that must play it in place of the live one."""


class Work(BaseModel):
    """All that the server wants of this runner."""

    revision: str
    lease_ms: int
    move_ms: int
    builds: list[NewUpload]
    bots: list[Assignment]


class Verdict(BaseModel):
    """The outcome of a build and its trial. `unable` asks another runner to try."""

    verdict: Literal["passed", "rejected", "unable"]
    problem: str | None = None
    label: str | None = None
    games: list[str] | None = None
    build_log: str = ""
    trial_log: str = ""


def one_line(text: str, max_length: int = _MAX_PROBLEM_LENGTH) -> str:
    """Return the start of a text's first line, without control characters."""
    line = text.strip().partition("\n")[0][:max_length]
    return "".join(letter if letter.isprintable() else " " for letter in line).strip()


async def with_retries(request: Callable[[], Awaitable[T]]) -> T:
    """Repeat a request for as long as the server is away or busy."""
    delay_s = 0.2
    while True:
        try:
            return await request()
        except (Disconnected, Refusal) as error:
            if not is_temporary(error):
                raise
            asked_ms = error.retry_after_ms if isinstance(error, Refusal) else None
            await asyncio.sleep(max((asked_ms or 0) / 1000, delay_s))
            delay_s = min(2 * delay_s, _MAX_RETRY_DELAY_S)


class RunnerApi:
    """The routes that a runner token opens. All but `poll` and `leave` outlast an outage."""

    def __init__(self, http: HttpClient) -> None:
        self._http = http
        self._root = f"/runners/{secrets.token_hex(12)}"

    async def poll(self, name: str, build_slots: int, max_bots: int, revision: str | None) -> Work:
        """Renew the lease, and return the work once it differs from `revision` or time is up."""
        body = {"name": name, "build_slots": build_slots, "max_bots": max_bots}
        answer = await self._http.request(
            "POST", f"{self._root}/poll", body | {"revision": revision}
        )
        return Work.model_validate(answer)

    async def leave(self) -> None:
        """Give all the bots and builds back at once."""
        await self._http.request("DELETE", self._root)

    async def package(self, upload: Upload) -> bytes:
        return await with_retries(lambda: self._http.download(f"{self._root}/packages/{upload.id}"))

    async def report_verdict(self, upload: Upload, verdict: Verdict) -> None:
        await self._report("POST", f"builds/{upload.id}", verdict.model_dump())

    async def report_problem(self, bot: Assignment, problem: str) -> None:
        """Tell a bot's owner what holds it back. An empty `problem` clears the last."""
        await self._report("PUT", f"bots/{bot.id}/problem", {"problem": one_line(problem) or None})

    async def report_log(self, match: str, seat: int, log: str) -> None:
        await self._report("PUT", f"logs/{match}/{seat}", {"log": log})

    async def _report(self, method: str, path: str, body: object) -> None:
        try:
            await with_retries(lambda: self._http.request(method, f"{self._root}/{path}", body))
        except Refusal as refusal:
            # The work has gone to another runner, or the token is revoked. The poll tells which.
            if refusal.code not in (Code.NOT_FOUND, Code.UNAUTHORIZED):
                raise


class CachingHttpClient(HttpClient):
    """Keeps the answers to GET requests, for itself and the clients that `with_token` makes of it.

    The bots read only what is the same for all of them, so they can share one copy.
    """

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._listings: TTLCache[str, Any] = TTLCache(16, _LISTING_LIFETIME_S)
        self._rules: dict[str, Any] = {}
        self._lock = asyncio.Lock()

    async def request(self, method: str, path: str, body: object = None) -> Any:
        assert method == "GET"
        kept = self._rules if path.startswith("/rules/") else self._listings
        if (answer := kept.get(path)) is None:
            async with self._lock:
                if (answer := kept.get(path)) is None:
                    answer = kept[path] = await super().request(method, path)
        return answer
