"""Registered accounts for the benchmarks that play rated matches, which guests cannot."""

import secrets

from duelhall.http import HttpClient
from duelhall_ops.bench.guests import Guest
from duelhall_ops.serve.tasks import map_concurrently


async def make_members(url: str, count: int) -> list[Guest]:
    http = HttpClient(url)

    async def make(_: int) -> Guest:
        account = {"name": f"member-{secrets.token_hex(8)}", "password": secrets.token_hex(8)}
        made = await http.request("POST", "/accounts", account)
        return Guest(account["name"], made["token"])

    try:
        return await map_concurrently(make, range(count), at_once=8)
    finally:
        await http.close()
