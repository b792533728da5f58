"""Guessing at passwords is throttled, and keeps nobody else from signing in."""

import asyncio

from duelhall_server.accounts import service
from duelhall_server.core.limiter import PASSWORDS_AT_ONCE
from tests.support.wire import eventually


async def sign_in_from(server, address, password="long enough", name="one"):
    body, headers = {"name": name, "password": password}, {"X-Forwarded-For": address}
    return await server.http("POST", "/login", body, headers=headers)


async def test_guesses_from_many_addresses_are_throttled_and_lock_nobody_out(start_server):
    rates = {"guess_rate": "5 per hour", "guarded_sign_in_rate": "1 per minute"}
    server = await start_server(trusted_proxies="127.0.0.1", **rates)
    await server.pair()
    for number in range(6):
        assert (await sign_in_from(server, f"192.0.2.{number}", "a guess")).status_code == 401
    assert (await sign_in_from(server, "192.0.2.1", "a guess", "ONE")).status_code == 401
    for password in ("a guess", "long enough"):  # Or the answer would tell which was right.
        refused = await sign_in_from(server, "192.0.2.1", password)
        assert refused.status_code == 429 and "guessed at is 1 per minute" in refused.text
    assert (await sign_in_from(server, "198.51.100.7")).is_success
    assert (await sign_in_from(server, "192.0.2.1", name="two")).is_success


async def test_a_burst_of_sign_ins_from_one_address_delays_no_other_address(
    start_server, monkeypatch
):
    server = await start_server(trusted_proxies="127.0.0.1")
    await server.pair()
    usual, stuck, release = service.password_fits, [], asyncio.Event()

    async def slow_for_guesses(password_hash, password):
        if password == "a guess":
            stuck.append(password)
            await release.wait()
        return await usual(password_hash, password)

    monkeypatch.setattr(service, "password_fits", slow_for_guesses)
    burst = asyncio.gather(*(sign_in_from(server, "192.0.2.1", "a guess") for _ in range(40)))

    async def is_saturated():
        return len(stuck) >= PASSWORDS_AT_ONCE

    await eventually(is_saturated)
    for _ in range(3):
        assert (await sign_in_from(server, "198.51.100.7")).is_success
    assert len(stuck) == PASSWORDS_AT_ONCE < 40
    release.set()
    assert {answer.status_code for answer in await burst} == {401}
