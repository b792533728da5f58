"""Measures the cost of 10,000 idle connections, each with its own account, beside 100 matches.

They connect 64 at a time, from a process of their own, so that their work is not timed as the delay
of a move. Memory is the growth of the server's resident set, which leaves out the kernel's socket
buffers. The default time includes a round of keep-alive pings.
"""

import asyncio
import contextlib
import sys
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator, Awaitable, Callable

import psutil

from benchmarks.harness import argument_parser, connections_allowed, new_database, sample, scaled
from duelhall_ops.bench.generator import run
from duelhall_ops.bench.guests import make_guests
from duelhall_ops.bench.pairs import pair_up, playing_pairs
from duelhall_ops.bench.server_process import temporary_server
from duelhall_ops.bench.stats import LoadStats
from duelhall_server.accounts import account_store, token_store
from duelhall_server.db.engine import for_writing
from duelhall_server.db.opening import open_to_serve

_MATCHES = 100


def make_accounts(db: str, count: int) -> list[str]:
    """Create accounts directly in the database, and return their tokens.

    A server that made them would keep that memory and reuse it for the connections.
    """
    with open_to_serve(db) as engine, for_writing(engine).begin() as writing:
        made = (account_store.create(writing, f"idle-{number}", "human") for number in range(count))
        return [token_store.issue(writing, account.id).token for account in made]


async def main(idlers: list[str], seconds: float, db: str) -> None:
    stats = LoadStats()
    async with temporary_server(db) as server:
        process = psutil.Process(server.process.pid)
        pairs = pair_up(await make_guests(server.url, 2 * _MATCHES), "token-battle", 1, stats)
        async with playing_pairs(server.url, pairs), _idlers_process(server.url) as ask:
            quiet = await sample(server, stats, asyncio.sleep(max(2, seconds / 5)))
            print(f"play alone: {quiet}", flush=True)
            before = process.memory_info().rss
            burst = await sample(server, stats, ask(" ".join(idlers)))
            print(
                f"{len(idlers):,} connected in {burst.seconds:.1f} s, "
                f"for {burst.server_cpu / len(idlers) * 1e6:,.0f} µs of the server's CPU each"
            )
            if burst.stats.moves:
                print(f"play while they came: {burst}")
                ratio = burst.stats.delay_ms(99) / quiet.stats.delay_ms(99)
                print(f"p99 while they came: {ratio:.1f} times that of play alone", flush=True)
            print(f"play beside them: {await sample(server, stats, asyncio.sleep(seconds))}")
            after = process.memory_info().rss
            dropped = await ask("")
    print(
        f"{(after - before) / len(idlers) / 1000:.1f} KB a connection "
        f"({before / 1e6:.0f} MB before, {after / 1e6:.0f} after), {dropped} dropped"
    )


@contextlib.asynccontextmanager
async def _idlers_process(url: str) -> AsyncIterator[Callable[[str], Awaitable[str]]]:
    """Run `idlers.py`. Yield a function that sends it a line and returns its answer."""
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "benchmarks.idlers", url, stdin=PIPE, stdout=PIPE
    )

    async def ask(line: str) -> str:
        assert child.stdin and child.stdout
        child.stdin.write(f"{line}\n".encode())
        return (await child.stdout.readuntil()).decode().strip()

    try:
        await ask("")  # It has started once it answers.
        yield ask
    finally:
        with contextlib.suppress(ProcessLookupError):
            child.kill()
        await child.wait()


if __name__ == "__main__":
    args = argument_parser(__doc__, seconds=25).parse_args()
    size = connections_allowed(scaled(10_000, args.scale), beside=2 * _MATCHES)
    with new_database(args.db) as database:
        run(main(make_accounts(database, size), args.seconds, database))
