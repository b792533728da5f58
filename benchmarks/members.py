"""Registered accounts for the benchmarks that play rated matches, which guests cannot."""

import secrets

from duelhall.http import Http
from duelhall_ops.bench.guests import Guest
from duelhall_ops.bench.running import in_batches


async def make_members(url: str, count: int) -> list[Guest]:
    http = Http(url)

    async def make(_: int) -> Guest:
        account = {"name": f"member-{secrets.token_hex(8)}", "password": secrets.token_hex(8)}
        made = await http.request("POST", "/accounts", account)
        return Guest(account["name"], made["token"])

    try:
        return await in_batches(make, range(count), at_once=8)
    finally:
        await http.close()
