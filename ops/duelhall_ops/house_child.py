"""The house as a child of `up`. It lives for as long as its standard input is open.

That pipe closes however the parent ends, so not even kill -9 leaves bots behind.
"""

import asyncio
import json
import os
import sys
import threading

from duelhall.stopping import run_until_stopped
from duelhall_protocol.redaction import hide_passwords
from duelhall_server.core.logging_setup import start_logging


async def _while_parent_lives(db: str, url: str) -> None:
    # Late, because each bot's worker imports this module too.
    from duelhall_ops.house import run_house

    loop, house = asyncio.get_running_loop(), asyncio.create_task(run_house(db, url))

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        loop.call_soon_threadsafe(house.cancel)

    threading.Thread(target=wait, daemon=True).start()
    await house


if __name__ == "__main__":
    # Not arguments, as anyone can read those and the URL may hold a password.
    db, url, log_format = json.loads(sys.stdin.readline())
    start_logging(log_format)
    try:
        run_until_stopped(_while_parent_lives(db, url))
    except Exception as failure:
        sys.exit(hide_passwords(f"duelhall: the house bots have stopped: {failure}"))
