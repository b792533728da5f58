"""What one person does at an address costs their neighbours nothing. Floods still meet a limit."""

import pytest
import websockets

LOGIN = {"name": "one", "password": "long enough"}


async def statuses(server, times, *request, **arguments):
    return [(await server.http(*request, **arguments)).status_code for _ in range(times)]


async def test_only_failed_sign_ins_count_against_an_address(start_server):
    server = await start_server(sign_in_rate="2 per hour", token_rate="4 per hour")
    await server.pair()
    assert await statuses(server, 5, "POST", "/login", LOGIN) == [200] * 4 + [429]
    other = LOGIN | {"name": "two"}
    assert await statuses(server, 1, "POST", "/login", other) == [200]
    assert await statuses(server, 3, "POST", "/login", other | {"password": "x"}) == [401, 401, 429]
    assert await statuses(server, 1, "POST", "/login", other) == [429]  # Or a guess could tell.


async def test_guests_bots_and_taken_names_use_up_no_sign_up(start_server):
    server = await start_server(sign_up_rate="2 per hour", guest_rate="2 per hour")
    assert await statuses(server, 3, "POST", "/guests") == [201, 201, 429]
    await server.account("one")
    assert await statuses(server, 3, "POST", "/accounts", LOGIN) == [409] * 3
    await server.account("two")
    assert await statuses(server, 1, "POST", "/accounts", LOGIN | {"name": "three"}) == [429]
    await server.bot_account("robot", owner="one")


async def test_an_account_has_its_own_rate_and_a_false_token_has_none(start_server):
    server = await start_server(http_rate="8 per hour")
    await server.pair()
    for number in range(5):
        server.tokens["forger"] = f"dh_{number}"
        (last,) = await statuses(server, 1, "GET", "/me", by="forger")
    assert last == 429
    for name in ("one", "two"):
        assert await statuses(server, 9, "GET", "/me", by=name) == [200] * 8 + [429]


async def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy(start_server):
    for proxies, second in [("", 429), ("192.0.2.0/24", 429), ("127.0.0.1", 201)]:
        server = await start_server(guest_rate="1 per hour", trusted_proxies=proxies)
        answers = [
            await server.http("POST", "/guests", headers={"X-Forwarded-For": f"198.51.100.{last}"})
            for last in (1, 2, 2)
        ]
        assert [answer.status_code for answer in answers] == [201, second, 429]
        await server.stop()


async def test_a_socket_counts_against_the_address_that_a_trusted_proxy_names(start_server):
    server = await start_server(connections_per_address=1, trusted_proxies="127.0.0.1")
    for address in ("198.51.100.1", "198.51.100.2"):
        await server.socket(additional_headers={"X-Forwarded-For": address})
    with pytest.raises(websockets.InvalidStatus, match="429"):
        await server.socket(additional_headers={"X-Forwarded-For": "198.51.100.2"})
