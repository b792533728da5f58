"""Proves that game logic runs on the server only, against servers of its own on loopback."""

import asyncio
from collections.abc import Awaitable
from typing import NamedTuple

from sqlalchemy import Engine

from duelhall_ops.audit.cheating import check_cheating
from duelhall_ops.audit.clients import check_clients
from duelhall_ops.audit.replays import check_replays
from duelhall_ops.audit.secrecy import check_secrecy
from duelhall_ops.audit.stage import Fault, stage
from duelhall_server.db.opening import open_existing

# Only against a hang: a check takes seconds, and a busy machine must not fail it.
_SECONDS_A_CHECK = 600


class Finding(NamedTuple):
    check: str
    passed: bool
    detail: str


async def run_audit(db: str | None = None) -> list[Finding]:
    """Replays the matches in `db` or, without one, those that the other checks played."""
    stored = None
    if db is not None:
        # First, so that a wrong URL is refused at once.
        with open_existing(db) as engine:
            stored = await _finding("replays", _replay_all(engine))
    async with stage() as server:
        findings = [
            await _finding("clients", check_clients(server)),
            await _finding("cheating", check_cheating(server)),
            await _finding("secrecy", check_secrecy()),
        ]
        stored = stored or await _finding("replays", _replay_all(server.engine))
    return [*findings, stored]


async def _replay_all(engine: Engine) -> str:
    """Never yields, so no time limit cuts a long history short."""
    with engine.connect() as db:
        return check_replays(db)


async def _finding(name: str, check: Awaitable[str]) -> Finding:
    try:
        async with asyncio.timeout(_SECONDS_A_CHECK):
            return Finding(name, True, await check)
    except Fault as fault:
        return Finding(name, False, str(fault))
    except Exception as problem:
        return Finding(name, False, f"the check could not finish: {problem!r}")
