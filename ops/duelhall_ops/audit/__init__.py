"""`duelhall audit`: checks that the rules run only on the server, and that it keeps its secrets.

The checks are `clients`, `cheating`, `secrecy` and `replays`, a module each. They run against
private servers on loopback, and import the server, the games, the SDK, the lab's conformance suite
and `duelhall_ops.serve`.
"""

import asyncio
from collections.abc import Awaitable
from typing import NamedTuple

from sqlalchemy import Engine

from duelhall_ops.audit.cheating import check_cheating
from duelhall_ops.audit.clients import check_clients
from duelhall_ops.audit.replays import check_replays
from duelhall_ops.audit.secrecy import check_secrecy
from duelhall_ops.audit.server import CheckFailedError, audit_server
from duelhall_server.db.opening import open_existing

# This only ends a hang: a check takes seconds, and a busy machine must not fail it.
_CHECK_TIMEOUT_S = 600


class Finding(NamedTuple):
    """The outcome of one check."""

    check: str
    passed: bool
    detail: str


async def run_audit(db: str | None = None) -> list[Finding]:
    """Run every check. `replays` reads `db` or, without one, the other checks' matches."""
    stored = None
    if db is not None:
        # First, so that a wrong URL is refused at once.
        with open_existing(db) as engine:
            stored = await _run_check("replays", _replay_all(engine))
    async with audit_server() as server:
        findings = [
            await _run_check("clients", check_clients(server)),
            await _run_check("cheating", check_cheating(server)),
            await _run_check("secrecy", check_secrecy()),
        ]
        stored = stored or await _run_check("replays", _replay_all(server.engine))
    return [*findings, stored]


async def _replay_all(engine: Engine) -> str:
    """Run the check `replays`. It never awaits, so no timeout cuts a long history short."""
    with engine.connect() as db:
        return check_replays(db)


async def _run_check(name: str, check: Awaitable[str]) -> Finding:
    try:
        async with asyncio.timeout(_CHECK_TIMEOUT_S):
            return Finding(name, True, await check)
    except CheckFailedError as fault:
        return Finding(name, False, str(fault))
    except Exception as error:
        return Finding(name, False, f"the check could not finish: {error!r}")
