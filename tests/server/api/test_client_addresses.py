"""Which address a request counts against, and for how long a rate limit remembers it."""

import pytest

from duelhall_server.api.admission import network_of
from duelhall_server.core.limits import RateLimit


async def sign_in_from(server, address):
    """Return the status of a failed sign-in that claims to be forwarded for that address."""
    body, headers = {"name": "one", "password": "long enough"}, {"X-Forwarded-For": address}
    return (await server.http("POST", "/login", body, headers=headers)).status_code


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
    statuses = [await sign_in_from(server, claim) for claim in claims]
    assert statuses == [401, 401 if counted_apart else 429]


def test_ipv4_on_an_ipv6_socket_is_not_one_network():
    assert network_of("::ffff:192.0.2.1") == "192.0.2.1"


def test_a_rate_forgets_whoever_has_been_quiet(monkeypatch):
    rate, now = RateLimit("tries", "1 per minute", lifted=False), [0]
    monkeypatch.setattr("duelhall_server.core.limits.time.monotonic", lambda: now[0])
    assert all(rate.allows(str(number)) for number in range(100)) and not rate.allows("7")
    now[0] = 60
    assert rate.allows("7") and len(rate._windows) == 1
