"""What a server says of itself at `/metrics`."""

import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable

import httpx
from prometheus_client.parser import text_string_to_metric_families

from duelhall import saved_tokens
from duelhall.http import reaching

Gauges = Callable[[], Awaitable[dict[str, float]]]


@contextlib.asynccontextmanager
async def gauges_of(url: str) -> AsyncIterator[Gauges]:
    """Each reading has the figures without labels, or none if the server does not give them.

    It sends the metrics token if that is set, and else that of whoever has signed in there.
    """
    person = saved_tokens.saved(url).person
    token = os.environ.get("DUELHALL_METRICS_TOKEN") or (person and person.token)
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx.AsyncClient(timeout=30, headers=headers, **reaching(url)) as http:

        async def read() -> dict[str, float]:
            try:
                page = (await http.get(f"{url}/metrics")).raise_for_status().text
                return {
                    sample.name: sample.value
                    for family in text_string_to_metric_families(page)
                    for sample in family.samples
                    if not sample.labels
                }
            except (httpx.HTTPError, ValueError):
                return {}

        yield read
