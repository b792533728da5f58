"""Creates the accounts that play a load. Guests are quick to make, with no password to hash."""

from typing import NamedTuple

from duelhall.http import HttpClient
from duelhall_ops.serve.tasks import map_concurrently


class Guest(NamedTuple):
    name: str
    token: str


async def make_guests(url: str, count: int) -> list[Guest]:
    async with HttpClient(url) as http:
        made = await map_concurrently(lambda _: http.request("POST", "/guests"), range(count), 8)
    return [Guest(each["name"], each["token"]) for each in made]
