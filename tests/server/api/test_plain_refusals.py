"""Bad input is refused in a sentence that names the field, never in the validator's words."""

from typing import get_args

import pytest
from pydantic_core.core_schema import ErrorType

from duelhall_protocol import Refusal
from duelhall_protocol.requests import read_request
from duelhall_protocol.validation import explain

LADDER = {"name": "term", "game": "arcomage"}
OVER_HTTP = [
    ("/accounts", {"name": "ann", "password": "short"}, "password must have at least 8 characters"),
    ("/accounts", {"name": "ann"}, "password is missing"),
    (
        "/accounts",
        {"name": "a b", "password": "long enough"},
        "a name is 3 to 32 letters (a-z), digits, - or _",
    ),
    ("/login", {"name": "a\tb", "password": ""}, "name must not have control characters"),
    ("/admin/matches/x/void", {"reason": "  "}, "reason must not be blank"),
    ("/admin/ladders", LADDER | {"end_at": 1}, "end_at is not known here; check its spelling"),
    (
        "/admin/ladders",
        LADDER | {"clock": {"initial_ms": 10**9}},
        "clock.initial_ms must be at most 3 hours (10800000 ms)",
    ),
    (
        "/admin/ladders",
        LADDER | {"ends_at": "2030-01-01T10:00"},
        "ends_at must be a time with its zone, such as 2027-03-01T17:00Z",
    ),
    (
        "/admin/ladders",
        LADDER | {"entries_per_owner": 1.5},
        "entries_per_owner must be a whole number",
    ),
    (
        "/admin/tournaments",
        LADDER | {"format": "league"},
        "format must be 'round-robin', 'swiss' or 'knockout'",
    ),
]


async def test_over_http(server):
    for path, body, message in OVER_HTTP:
        answer = await server.http("POST", path, body, by=await server.operator())
        assert answer.json() == {"code": "bad_message", "message": message}
    answer = await server.http("GET", "/matches?season=first")
    assert answer.json()["message"] == "season must be a whole number"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"game": 1}, "game must be text"),
        ({"rated": "yes"}, "rated must be true or false"),
        ({"clock": {"initial_ms": 5}}, "clock.initial_ms must be at least 1 second (1000 ms)"),
        ({"options": {"tavern": []}}, "options.tavern must be text, a whole number, true or false"),
        ({"deck": [[]] * 17}, "deck.stacks must have at most 16 entries"),
    ],
)
def test_on_a_socket(fields, message):
    with pytest.raises(Refusal) as refused:
        read_request({"type": "challenge", "opponent": "ann", "game": "arcomage", **fields})
    assert refused.value.message == message


def test_no_kind_of_error_comes_through_in_the_validator_s_words():
    bounds = [
        "min_length",
        "max_length",
        "gt",
        "ge",
        "lt",
        "le",
        "expected",
        "expected_tags",
        "tag",
    ]
    for kind in set(get_args(ErrorType)) - {"value_error"}:
        message = explain(
            {"type": kind, "loc": ["size"], "msg": "RAW", "ctx": dict.fromkeys(bounds, 2)}
        )
        assert message.startswith("size ") and "raw" not in message.lower()
