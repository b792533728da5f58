"""Fetches a match's review, and waits while the server works it out."""

import asyncio
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from duelhall.http import HttpClient

_POLL_INTERVAL_S = 1.0


async def fetch_review(
    http: HttpClient, match: str, on_progress: Callable[[float], object] | None = None
) -> dict[str, Any]:
    """Return a finished match's review. `on_progress` is told the share that is done so far."""
    while True:
        body: dict[str, Any] = await http.request("GET", f"/matches/{quote(match, safe='')}/review")
        if "turns" in body:
            return body
        if on_progress:
            on_progress(body["done"])
        await asyncio.sleep(_POLL_INTERVAL_S)
