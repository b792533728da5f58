"""`duelhall bench`: puts a load on a server, and measures how it copes."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack

from duelhall.http import HttpClient
from duelhall_games import game_ids, load_game
from duelhall_games.seating import why_not_two_in_turn
from duelhall_ops.bench.generator import SPARE_FILES, busy_seconds
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.metrics import metrics_reader
from duelhall_ops.bench.pairs import connected_pairs, pair_up, play_forever
from duelhall_ops.bench.report import Load, Report, build_report
from duelhall_ops.bench.server_process import scratch_database, temporary_server
from duelhall_ops.bench.spectators import connected_spectators
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.bench.websocket import REPLY_TIMEOUT_S
from duelhall_ops.serve.open_files import raise_file_limit
from duelhall_ops.serve.tasks import in_background
from duelhall_protocol import Code, DuelhallError, Refusal

_WARM_UP_S = 1
_HINTS: dict[str, str] = {
    Code.RATE_LIMITED: "ask for less, or start the server with --no-rate-limits",
    Code.FORBIDDEN: "the load is played by guests, whom the server must let in",
}


async def bench(url: str | None, load: Load, announce: Callable[[str], object]) -> Report:
    """Measure the server at `url` under a load. Without `url`, start a temporary server."""
    files = load.connections + SPARE_FILES
    if (allowed := raise_file_limit(files)) < files:
        raise DuelhallError(
            f"{load.connections:,} connections need {files:,} open files, and the limit here is "
            f"{allowed:,}; ask for fewer, or raise `ulimit -n`"
        )
    async with AsyncExitStack() as stack:
        if url is None:
            db = stack.enter_context(scratch_database())
            url = (await stack.enter_async_context(temporary_server(db))).url
            await _check_server(url, load.game)
            announce("Loading a server of its own, on SQLite in a temporary folder.")
        else:
            await _check_server(url, load.game)
            announce(
                f"Loading {url}. This leaves {2 * load.matches:,} guest accounts there, "
                "and their unrated matches in its history."
            )
        try:
            return await _measure(url, load)
        except Refusal as refusal:
            hint = f" ({_HINTS[refusal.code]})" if refusal.code in _HINTS else ""
            raise DuelhallError(f"the server refused the load: {refusal}{hint}") from None


async def _check_server(url: str, game: str) -> None:
    async with HttpClient(url) as http:
        if (await http.request("GET", "/registration"))["registration"] != "open":
            raise DuelhallError("the load is played by guests, so registration must be open")
        offered = [each["id"] for each in (await http.request("GET", "/games"))["games"]]
    if game not in offered:
        raise DuelhallError(f"the server has no game {game!r}; it has {', '.join(offered)}")
    if game in game_ids() and (cause := why_not_two_in_turn(load_game(game))):
        raise DuelhallError(f"the load is played by pairs who move in turn, and {game} {cause}")


async def _measure(url: str, load: Load) -> Report:
    stats = LoadStats()
    async with AsyncExitStack() as stack:
        read_metrics = await stack.enter_async_context(metrics_reader(url))
        # These connect first, so that no account has been stored if they are refused.
        others = await stack.enter_async_context(
            connected_spectators(url, [None] * (load.spectators + load.idle))
        )
        pairs = pair_up(await make_guests(url, 2 * load.matches), load.game, load.pace, stats)
        await stack.enter_async_context(connected_pairs(url, pairs))
        async with in_background(
            play_forever(pair, others[index : load.spectators : load.matches])
            for index, pair in enumerate(pairs)
        ):
            await asyncio.sleep(min(_WARM_UP_S, load.seconds))
            before = await read_metrics()
            stats.take()
            began, busy = time.perf_counter(), busy_seconds()
            await asyncio.sleep(load.seconds)
            # Wait out a stall, so that it is reported as a long delay and not as no moves.
            for _ in range(REPLY_TIMEOUT_S * 10):
                if stats.moves or stats.errors:
                    break
                await asyncio.sleep(0.1)
            measured, seconds, busy = (
                stats.take(),
                time.perf_counter() - began,
                busy_seconds() - busy,
            )
            after = await read_metrics()
        clients = [*others, *(client for pair in pairs for client in pair.clients)]
        measured.errors.update("dropped" for client in clients if client.websocket.closed.done())
    return build_report(load, measured, seconds, busy, before, after)
