"""Answers the requests of runners that any node can: signing in, and packages."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.hosting import runner_store, runner_tokens, version_store
from duelhall_server.hosting.packages import PackageStorage
from duelhall_server.hosting.runner_tokens import RunnerBearer


@dataclass(eq=False)
class RunnerService:
    database: Database
    limiter: Limiter
    packages: PackageStorage

    async def authenticate(self, token: str) -> RunnerBearer:
        bearer = await self.database.read(runner_tokens.authenticate, token)
        if bearer is None:
            message = "this needs a runner token that has not been revoked; an operator makes one"
            raise Refusal(Code.UNAUTHORIZED, message)
        self.limiter.remember(token, f"runner {bearer.token_id}")
        return bearer

    async def package(
        self, bearer: RunnerBearer, runner_id: str, version_id: str
    ) -> AsyncIterator[bytes]:
        """Return the zip of a version that the runner is to build or to play."""

        def size(db: Connection) -> int:
            runner_store.check_has_version(db, bearer.token_id, runner_id, version_id)
            return version_store.get(db, version_id).size

        return self.packages.stream(version_id, await self.database.read(size))
