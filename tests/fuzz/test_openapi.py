"""schemathesis on every route, against a real server that has data in it.

Ids that it makes up would end at a 404, so most are swapped for real ones. To its own cases are
added a good request of each route, and spoilt copies of that.
"""

import asyncio
import json
import logging
from functools import cache
from itertools import count, cycle, product
from urllib.parse import quote

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.fuzz.mutation import NUMBERS, SCALE, TEXTS, garbled, mutated, numbered, with_each_worst
from tests.server.api.test_access import (
    ROUTES,
    callers_and_body,
    fill_in,
    placeholders_for,
    populate,
)
from tests.support.wire import TIMEOUT_S, from_now

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Do not use the `random`")]

CHECKS = [status_code_conformance, content_type_conformance, response_schema_conformance]
CALLERS = ("stranger", "player", "operator", "runner")
PASSWORD = "long enough"

_CLOCK = {"clock": {"initial_ms": 600_000, "increment_ms": 0}}
_CONTEST = {"options": {"tavern": "capital"}, "groups": ["class"], "names": ["bot"], **_CLOCK}
_SPAN = {"starts_at": from_now(-10), "ends_at": from_now(90_000)}
_CARDS = {"cards": [["strike-row", "repeller"], []]}
OPTIONAL = {
    "POST /accounts": {"invitation": None},
    "PATCH /settings": {"animation_ms": 1, "move_pause_ms": 1},
    "PATCH /bots/{name}/hosting": {
        "paused": False,
        "live": 1,
        "ladders": ["checkers"],
        "tournaments": ["cup"],
    },
    "POST /runners/{runner}/builds/{version_id}": {
        "problem": "x",
        "label": "x",
        "games": ["x"],
        "build_log": "x",
    },
    "POST /decks": _CARDS,
    "PATCH /decks/{deck_id}": {"name": "Other", "selected": True, **_CARDS},
    "POST /games/{game}/check-deck": {"deck": _CARDS["cards"], "pool": "shipped"},
    "POST /games/{game}/complete-deck": _CARDS,
    "POST /invitations": {"options": _CONTEST["options"], "rated": False, **_CLOCK},
    "PUT /admin/accounts/{name}/bench": {"minutes": 1},
    "POST /admin/ladders": {"entries_per_owner": 1, **_CONTEST, **_SPAN},
    "PATCH /admin/ladders/{name}": {"entries_per_owner": 1, **_CONTEST, **_SPAN},
    "POST /admin/ladders/{name}/seasons": _SPAN,
    "POST /admin/tournaments": {"games": 2, "check_in_ms": 1000, "at_once": 1, **_CONTEST},
}
REAL = {"player": "player", "opponent": "rival", "game": "token-battle", "ladder": "arcomage"}
REAL |= {"season": 1, "since": "2020-01-01", "until": "2999-01-01", "cursor": 5, "limit": 1}
REAL |= {"result": "win", "format": "csv", "moves": "true", "fit": "true", "search": "play"}
REAL |= {"tournament": "cup", "card": "repeller", "pool": "shipped", "reason": "resignation"}


@cache
def schema_of(document):
    return schemathesis.openapi.from_dict(json.loads(document))


@cache
def generated_cases(document, method, path):
    """Return schemathesis's requests for a route: some fit the schema, and some just miss."""
    operation, cases = schema_of(document)[path][method], []
    quiet = settings(phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    for mode in GenerationMode if operation.body else [GenerationMode.POSITIVE]:
        some = settings(quiet, max_examples=max(1, round(3 * SCALE)))
        some(given(operation.as_strategy(generation_mode=mode))(lambda case: cases.append(case)))()
    return cases


def requests_to(route, operation, cases, ids):
    """Yield the placeholders, the query and the body of each request. The last is valid."""
    _, body = callers_and_body(ROUTES[route])
    body, placeholders = fill_in(body, ids), placeholders_for(route, ids)
    names = [parameter.name for parameter in operation.query]
    serials = count()

    def good():
        if not isinstance(body, dict):
            return body
        whole = body | OPTIONAL.get(route, {})
        return whole | ({"name": f"name-{next(serials)}"} if "name" in whole else {})

    for case in cases:
        sent = case.body if isinstance(case.body, dict | list | str | int | None) else None
        if case.query or operation.body:
            yield placeholders, case.query, sent
        if case.path_parameters:
            yield case.path_parameters, case.query, good()
    for spoilt in with_each_worst(
        {each.name: placeholders[each.name] for each in operation.path_parameters}
    ):
        yield spoilt, {}, good()
    for name in names:
        yield from (
            (placeholders, q, good()) for q in with_each_worst({name: REAL.get(name, "any")})
        )
    if isinstance(body, dict):
        yield from ((placeholders, {}, spoilt) for spoilt in with_each_worst(good()))
    for _, rng in numbered(len(names)) if names else ():
        query = {name: REAL[name] for name in names if name in REAL and rng.random() < 0.3}
        yield placeholders, query | {rng.choice(names): rng.choice(TEXTS + NUMBERS)}, good()
    for _, rng in numbered(8) if body is not None else ():
        yield placeholders, {}, (garbled if isinstance(body, bytes) else mutated)(good(), rng)
    yield placeholders, {}, body


def escaped(value):
    """Escape a value for a URL. Dots too, or the client would take `..` for a step up."""
    return quote(str(value), safe="", errors="surrogatepass").replace(".", "%2E")


def send(http, operation, token, placeholders, query, body):
    path = operation.path.format_map({name: escaped(value) for name, value in placeholders.items()})
    query_string = "&".join(
        f"{escaped(name)}={escaped(value)}" for name, value in (query or {}).items()
    )
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    if body is not None:
        is_csv = any(each.media_type == "text/csv" for each in operation.body)
        headers["Content-Type"] = "text/csv" if is_csv else "application/json"
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return http.request(operation.method, f"{path}?{query_string}", headers=headers, content=body)


def assign_callers(route, requests):
    """Pair requests with callers. Most go to allowed ones, or only access would be tested."""
    allowed = [
        caller for caller in CALLERS if caller in callers_and_body(ROUTES[route])[0]
    ] or CALLERS
    yield from zip(cycle(allowed), requests[:-1])
    yield from product(CALLERS, requests[:1] + requests[1:][-1:])


def undo(http, tokens, route, caller, body):
    """Undo what a successful request has done that would make the next ones fail."""
    headers = {"Authorization": f"Bearer {tokens.get(caller)}"}
    if route == "POST /me/password":
        back = {"password": body["new_password"], "new_password": PASSWORD}
        http.post("/api/v1/me/password", json=back, headers=headers).raise_for_status()
    elif route == "PATCH /bots/{name}":
        renamed = f"/api/v1/bots/{body['name']}"
        http.patch(renamed, json={"name": "bot"}, headers=headers).raise_for_status()
    elif route == "POST /logout":
        signed_in = http.post("/api/v1/login", json={"name": caller, "password": PASSWORD})
        tokens[caller] = signed_in.json()["token"]


def try_routes(http, tokens, ids, routes, spoil):
    """Return the faults, and the routes that served someone."""
    faults, served, document = {}, set(), http.get("/api/v1/openapi.json").text
    for route in routes:
        method, path = route.split()
        path = path if path in ("/healthz", "/livez", "/metrics") else f"/api/v1{path}"
        operation = schema_of(document)[path][method]
        case = operation.Case(path_parameters=placeholders_for(route, ids))
        requests = [*requests_to(route, operation, generated_cases(document, method, path), ids)]
        for caller, request in assign_callers(route, requests if spoil else requests[-1:]):
            try:
                answer = send(http, operation, tokens.get(caller), *request)
                assert answer.status_code < 500, answer.text
                case.validate_response(answer, checks=CHECKS)
            except (AssertionError, BaseExceptionGroup, httpx.TransportError) as fault:
                cause = getattr(fault, "exceptions", [fault])[0]
                report = f"{route} as {caller}, {request[1:]!r:.300}: {str(cause)[:300]}"
                faults.setdefault((route, type(cause)), report)
                continue
            if answer.is_success:
                served.add(route)
                undo(http, tokens, route, caller, request[-1])
    return list(faults.values()), served


async def test_no_request_makes_the_server_fail_and_each_answer_fits_the_schema(
    start_server, caplog
):
    server = await start_server(no_rate_limits=True, runner_lease_ms=600_000)
    ids = await populate(server)
    *routes, last = [route for route in ROUTES if "?" not in route]
    # What was stored meanwhile must be readable too, before the callers delete their accounts.
    reads = [route for route in routes if route.startswith("GET")]
    unserved = {*routes, last}
    with httpx.Client(base_url=server.url, trust_env=False, timeout=TIMEOUT_S) as http:
        for some, spoil in [(routes, True), (reads, False), ([last], True)]:
            faults, served = await asyncio.to_thread(
                try_routes, http, server.tokens, ids, some, spoil
            )
            assert not faults, "\n".join(faults)
            unserved -= served
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
    assert unserved <= {"POST /me/registration"}, "their good requests no longer succeed"
