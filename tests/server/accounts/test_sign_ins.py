"""Guessing at passwords, and whose word is taken for an address."""

import asyncio

import pytest

from duelhall_server.accounts import service
from duelhall_server.api.admission import network_of
from duelhall_server.core.limiter import PASSWORDS_AT_ONCE
from duelhall_server.core.limits import RateLimit
from tests.support.wire import eventually


async def sign_in(server, address, password="long enough", name="one"):
    body, headers = {"name": name, "password": password}, {"X-Forwarded-For": address}
    return await server.http("POST", "/login", body, headers=headers)


async def test_guesses_from_many_addresses_are_throttled_and_lock_nobody_out(start_server):
    rates = {"guess_rate": "5 per hour", "guarded_sign_in_rate": "1 per minute"}
    server = await start_server(trusted_proxies="127.0.0.1", **rates)
    await server.pair()
    for number in range(6):
        assert (await sign_in(server, f"192.0.2.{number}", "a guess")).status_code == 401
    assert (await sign_in(server, "192.0.2.1", "a guess", "ONE")).status_code == 401
    for password in ("a guess", "long enough"):  # Or the answer would tell which was right.
        refused = await sign_in(server, "192.0.2.1", password)
        assert refused.status_code == 429 and "guessed at is 1 per minute" in refused.text
    assert (await sign_in(server, "198.51.100.7")).is_success
    assert (await sign_in(server, "192.0.2.1", name="two")).is_success


async def test_a_burst_of_sign_ins_waits_behind_itself_alone(start_server, monkeypatch):
    server = await start_server(trusted_proxies="127.0.0.1")
    await server.pair()
    usual, stuck, release = service.password_fits, [], asyncio.Event()

    async def slow_for_guesses(password_hash, password):
        if password == "a guess":
            stuck.append(password)
            await release.wait()
        return await usual(password_hash, password)

    monkeypatch.setattr(service, "password_fits", slow_for_guesses)
    burst = asyncio.gather(*(sign_in(server, "192.0.2.1", "a guess") for _ in range(40)))
    await eventually(lambda: asyncio.sleep(0, len(stuck) >= PASSWORDS_AT_ONCE))
    for _ in range(3):
        assert (await sign_in(server, "198.51.100.7")).is_success
    assert len(stuck) == PASSWORDS_AT_ONCE < 40
    release.set()
    assert {answer.status_code for answer in await burst} == {401}


@pytest.mark.parametrize(
    ("proxies", "claims", "counted_apart"),
    [
        ("", ["192.0.2.1", "192.0.2.2"], False),
        ("10.0.0.0/8", ["192.0.2.1", "192.0.2.2"], False),
        ("127.0.0.1", ["192.0.2.1", "192.0.2.2"], True),
        ("127.0.0.1", ["192.0.2.1, 192.0.2.9", "192.0.2.2, 192.0.2.9"], False),
        ("127.0.0.1", ["2001:db8::1", "2001:db8::2"], False),
        ("127.0.0.1", ["2001:db8::1", "2001:db8:0:1::1"], True),
    ],
)
async def test_only_a_named_proxy_is_believed(start_server, proxies, claims, counted_apart):
    server = await start_server(trusted_proxies=proxies, sign_in_rate="1 per hour")
    statuses = [(await sign_in(server, claim)).status_code for claim in claims]
    assert statuses == [401, 401 if counted_apart else 429]


def test_ipv4_on_an_ipv6_socket_is_not_one_network():
    assert network_of("::ffff:192.0.2.1") == "192.0.2.1"


def test_a_rate_forgets_whoever_has_been_quiet(monkeypatch):
    rate, now = RateLimit("tries", "1 per minute", lifted=False), [0]
    monkeypatch.setattr("duelhall_server.core.limits.time.monotonic", lambda: now[0])
    assert all(rate.allows(str(number)) for number in range(100)) and not rate.allows("7")
    now[0] = 60
    assert rate.allows("7") and len(rate._windows) == 1
