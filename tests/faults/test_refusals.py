"""A refusal by a limit names the limit, a remedy and the time to wait."""

import re

import pytest

from duelhall import Client, Refusal
from tests.support.wire import start_match


def names_limit_and_remedy(refusal, *words):
    message = refusal["message"]
    assert refusal["code"] == "rate_limited" and refusal["retry_after_ms"] > 0
    return all(word in message for word in words) and re.search(r"; \w+", message)


@pytest.mark.parametrize(
    ("setting", "limit", "request_", "name"),
    [
        ("http_rate", "5 per hour", ("GET", "/games"), "HTTP requests"),
        ("study_rate", "2 per hour", ("GET", "/history/summary"), "summaries"),
        ("study_rate", "2 per hour", ("GET", "/history/export"), "exports"),
        ("guest_rate", "2 per hour", ("POST", "/guests"), "new guests"),
        (
            "invitations_per_account",
            2,
            ("POST", "/invitations", {"game": "checkers"}),
            "invitations",
        ),
    ],
)
async def test_a_refusal_over_http_names_the_limit_and_the_wait(
    start_server, setting, limit, request_, name
):
    server = await start_server(**{setting: limit})
    await server.account("one")
    *_, last = [await server.http(*request_, by="one") for _ in range(6)]
    assert last.status_code == 429 and names_limit_and_remedy(last.json(), name, f"is {limit}")
    assert 0 <= 1000 * int(last.headers["retry-after"]) - last.json()["retry_after_ms"] < 1000


async def test_a_refusal_on_a_socket_or_of_a_socket_names_the_limit_and_the_wait(start_server):
    server = await start_server(watches_per_connection=1, connections_per_address=2)
    one, two = await server.pair()
    first, second = [(await start_match(one, two))[1][0]["match"] for _ in range(2)]
    await one.must("watch", match=first)
    assert names_limit_and_remedy(await one.ask("watch", match=second), "watched matches is 1")
    with pytest.raises(Refusal) as refused:
        async with Client(server.url):
            pass
    assert names_limit_and_remedy(refused.value.fields(), "connections is 2")
