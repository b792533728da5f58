"""Accounts to play with. A guest has no password to hash, so it is quick to make."""

from typing import NamedTuple

from duelhall.http import Http
from duelhall_ops.bench.running import in_batches


class Guest(NamedTuple):
    name: str
    token: str


async def make_guests(url: str, count: int) -> list[Guest]:
    http = Http(url)

    async def make(_: int) -> Guest:
        made = await http.request("POST", "/guests")
        return Guest(made["name"], made["token"])

    try:
        return await in_batches(make, range(count), at_once=8)
    finally:
        await http.close()
