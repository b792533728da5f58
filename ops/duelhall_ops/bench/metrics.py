"""Reads a server's `/metrics`."""

import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable

import httpx
from prometheus_client.parser import text_string_to_metric_families

from duelhall import saved_tokens
from duelhall.http import httpx_options

MetricsReader = Callable[[], Awaitable[dict[str, float]]]


@contextlib.asynccontextmanager
async def metrics_reader(url: str) -> AsyncIterator[MetricsReader]:
    """Yield a function that returns the metrics without labels, or none if they are refused.

    It sends DUELHALL_METRICS_TOKEN if that is set, or else the token of whoever has signed in.
    """
    person = saved_tokens.load_tokens(url).person
    token = os.environ.get("DUELHALL_METRICS_TOKEN") or (person and person.token)
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx.AsyncClient(timeout=30, headers=headers, **httpx_options(url)) as http:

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
