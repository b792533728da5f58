"""What one person does at an address costs their neighbours nothing. Floods still meet a limit."""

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
