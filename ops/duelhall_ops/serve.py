"""`serve`, and `up`, which is `serve` with the house bots beside it."""

import asyncio
import gc
import json
import logging
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext

from uvicorn.loops.auto import auto_loop_factory

from duelhall.stopping import run_until_stopped
from duelhall_ops.files import allow_files
from duelhall_server.serving import serving
from duelhall_server.settings import Settings

log = logging.getLogger("duelhall_server")

_HOUSE_STOP_SECONDS = 5

_FILES = 2**20

# The moves that wait for one commit are more objects than Python's 700, and most are soon freed.
# Far more would make each collection a pause that players feel.
_YOUNG_OBJECTS = 3000


def serve(
    settings: Settings, on_ready: Callable[[str, list[str]], None], *, with_house: bool
) -> None:
    async def main() -> None:
        async with (
            serving(settings) as server,
            _house(settings, server.url) if with_house else nullcontext(),
        ):
            # All that is loaded by now stays. Each search of it for garbage would stall play.
            gc.freeze()
            gc.set_threshold(_YOUNG_OBJECTS)
            on_ready(server.url, server.lan_urls)
            try:
                await asyncio.Future()
            finally:
                running = len(server.hall.tables)
                message = "stopping; %d running matches will go on at the next start"
                log.info(message, running, extra={"event": "stopping"})

    allow_files(_FILES)
    run_until_stopped(main(), auto_loop_factory())


@asynccontextmanager
async def _house(settings: Settings, url: str) -> AsyncIterator[None]:
    # In a session of its own it misses the terminal's Ctrl-C, and is stopped in good order here.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "duelhall_ops.house_child"),
        stdin=asyncio.subprocess.PIPE,
        start_new_session=True,
    )
    assert child.stdin
    child.stdin.write(json.dumps([settings.db, url, settings.log_format]).encode() + b"\n")
    try:
        yield
    finally:
        child.stdin.close()
        try:
            await asyncio.wait_for(child.wait(), _HOUSE_STOP_SECONDS)
        except TimeoutError:
            child.kill()
            await child.wait()
