"""One run of `duelhall bench`."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack

from duelhall.http import Http
from duelhall_ops.bench.audience import onlookers
from duelhall_ops.bench.crowd import meanwhile, pair_up, play_on, seated
from duelhall_ops.bench.effort import busy_seconds
from duelhall_ops.bench.gauges import gauges_of
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.process import own_server, scratch_database
from duelhall_ops.bench.report import Load, Report, report
from duelhall_ops.bench.running import SPARE_FILES
from duelhall_ops.bench.tally import Tally
from duelhall_ops.bench.wire import PATIENCE_SECONDS
from duelhall_ops.files import allow_files
from duelhall_protocol import Code, DuelhallError, Refusal

_WARM_UP_SECONDS = 1
_REMEDIES: dict[str, str] = {
    Code.RATE_LIMITED: "ask for less, or start the server with --no-rate-limits",
    Code.FORBIDDEN: "the load is played by guests, whom the server must let in",
}


async def bench(url: str | None, load: Load, say: Callable[[str], object]) -> Report:
    """Without `url`, on a server of its own."""
    files = load.connections + SPARE_FILES
    if (allowed := allow_files(files)) < files:
        raise DuelhallError(
            f"{load.connections:,} connections need {files:,} open files, and the limit here is "
            f"{allowed:,}; ask for fewer, or raise `ulimit -n`"
        )
    async with AsyncExitStack() as stack:
        if url is None:
            db = stack.enter_context(scratch_database())
            url = (await stack.enter_async_context(own_server(db))).url
            await _check_server(url, load.game)
            say("Loading a server of its own, on SQLite in a temporary folder.")
        else:
            await _check_server(url, load.game)
            say(
                f"Loading {url}. This leaves {2 * load.matches:,} guest accounts there, "
                "and their unrated matches in its history."
            )
        try:
            return await _measure(url, load)
        except Refusal as refusal:
            remedy = f" ({_REMEDIES[refusal.code]})" if refusal.code in _REMEDIES else ""
            raise DuelhallError(f"the server refused the load: {refusal}{remedy}") from None


async def _check_server(url: str, game: str) -> None:
    http = Http(url)
    try:
        if (await http.request("GET", "/registration"))["registration"] != "open":
            raise DuelhallError("the load is played by guests, so registration must be open")
        offered = [each["id"] for each in (await http.request("GET", "/games"))["games"]]
    finally:
        await http.close()
    if game not in offered:
        raise DuelhallError(f"the server has no game {game!r}; it has {', '.join(offered)}")


async def _measure(url: str, load: Load) -> Report:
    tally = Tally()
    async with AsyncExitStack() as stack:
        gauges = await stack.enter_async_context(gauges_of(url))
        # These first: if they are refused, nothing has been stored.
        others = await stack.enter_async_context(
            onlookers(url, [None] * (load.spectators + load.idle))
        )
        pairs = pair_up(await make_guests(url, 2 * load.matches), load.game, load.pace, tally)
        await stack.enter_async_context(seated(url, pairs))
        async with meanwhile(
            play_on(pair, others[place : load.spectators : load.matches])
            for place, pair in enumerate(pairs)
        ):
            await asyncio.sleep(min(_WARM_UP_SECONDS, load.seconds))
            before = await gauges()
            tally.take()
            began, busy = time.perf_counter(), busy_seconds()
            await asyncio.sleep(load.seconds)
            # A stall is better told as the delay that it was than as no moves at all.
            for _ in range(PATIENCE_SECONDS * 10):
                if tally.moves or tally.errors:
                    break
                await asyncio.sleep(0.1)
            seen, seconds, busy = tally.take(), time.perf_counter() - began, busy_seconds() - busy
            after = await gauges()
        clients = [*others, *(client for pair in pairs for client in pair.clients)]
        seen.errors.update("dropped" for client in clients if client.wire.lost.done())
    return report(load, seen, seconds, busy, before, after)
