"""Every route and message, as each kind of caller. A new one fails here until it has a line.

Whatever belongs to someone is the player's: the bot, deck, invitation, challenge and match.
"""

import re
import typing

import pytest
from fastapi.routing import iter_route_contexts
from starlette.routing import Mount

from duelhall_games import load_game
from duelhall_games.cards.pool_files import pool_text
from duelhall_protocol import requests
from duelhall_server.api.app import make_http
from tests.support.hosting import FakeRunner, play_a_hosted_match, upload, zip_of
from tests.support.wire import concede, from_now, start_match

ANYONE = ("stranger", "player", "bot", "other-owner", "operator")
SIGNED_IN = ANYONE[1:]
RUNNER = ("runner",)
PEOPLE = ("player", "other-owner", "operator")
PLAYER, BOT, OPERATOR = ("player",), ("bot",), ("operator",)

SIGN_UP = {"name": "newcomer", "password": "long enough"}
WHY = {"reason": "a test"}

# Who succeeds, and with what body. In this order, each finds what it needs.
ROUTES = {
    "GET /healthz": ANYONE,
    "GET /livez": ANYONE,
    "GET /metrics": ANYONE,  # From loopback. test_monitoring.py has the rest.
    "GET /registration": ANYONE,
    "POST /accounts": (ANYONE, SIGN_UP),
    "POST /guests": ANYONE,
    "POST /login": (ANYONE, SIGN_UP),
    "POST /me/registration": ((), SIGN_UP | {"name": "for-guests-only"}),
    "GET /me": SIGNED_IN,
    "GET /me/export": SIGNED_IN,
    "POST /me/groups": (PEOPLE, {"invitation": "{code}"}),
    "POST /me/password": (PEOPLE, {"password": "long enough", "new_password": "long enough"}),
    "GET /settings": SIGNED_IN,
    "PATCH /settings": (SIGNED_IN, {}),
    "GET /bots": SIGNED_IN,
    "POST /bots": (PEOPLE, {"name": "new-bot"}),
    "POST /bots/{name}/tokens": PLAYER,
    "DELETE /bots/{name}/tokens/{token_id}": PLAYER,
    "GET /hosting": SIGNED_IN,
    "GET /bots/{name}/hosting": PLAYER,
    "GET /bots/{name}/versions/{number}": PLAYER,
    "GET /bots/{name}/versions/{number}/package": PLAYER,
    "GET /bots/{name}/logs": PLAYER,
    "GET /bots/{name}/logs/{match_id}": PLAYER,
    "POST /runners/{runner}/poll": (RUNNER, {"name": "x", "build_slots": 1, "max_bots": 1}),
    "GET /runners/{runner}/packages/{version_id}": RUNNER,
    "POST /runners/{runner}/builds/{version_id}": (RUNNER, {"verdict": "rejected"}),
    "PUT /runners/{runner}/bots/{assignment_id}/problem": (RUNNER, {"problem": None}),
    "PUT /runners/{runner}/logs/{match_id}/{seat}": (RUNNER, {"log": ""}),
    "DELETE /runners/{runner}": RUNNER,
    "PATCH /bots/{name}/hosting": (PLAYER, {}),
    "DELETE /bots/{name}/versions/{number}": PLAYER,
    "POST /bots/{name}/versions": (PLAYER, zip_of({"bot.c": b"int main() {}"})),
    "GET /decks": SIGNED_IN,
    "POST /decks": (SIGNED_IN, {"game": "token-battle", "name": "New", "cards": []}),
    "GET /decks/{deck_id}": PLAYER,
    "PATCH /decks/{deck_id}": (PLAYER, {}),
    "DELETE /decks/{deck_id}": PLAYER,
    "GET /games": ANYONE,
    "GET /games/{game}": ANYONE,
    "GET /games/{game}/random-deck": ANYONE,
    "POST /games/{game}/check-deck": (ANYONE, {"deck": []}),
    "POST /games/{game}/complete-deck": (ANYONE, {"cards": []}),
    "GET /games/{game}/ratios": ANYONE,
    "GET /games/{game}/cards": ANYONE,
    "GET /rules/{hash}": ANYONE,
    "GET /rules/{hash}/guide": ANYONE,
    "GET /lobby": ANYONE,
    "GET /me/matches": SIGNED_IN,
    "POST /invitations": (SIGNED_IN, {"game": "arcomage"}),
    "GET /invitations": SIGNED_IN,
    "GET /invitations/{invitation_id}": ANYONE,
    "DELETE /invitations/{invitation_id}": PLAYER,
    "GET /matches": ANYONE,
    "GET /matches/{match_id}": ANYONE,
    "GET /matches/{match_id}/states": ANYONE,
    "GET /matches/{match_id}/review": ANYONE,
    "GET /matches/{match_id}/replay": OPERATOR,  # Its decks were hidden.
    "GET /history/export": ANYONE,
    "GET /history/export?decks=true": OPERATOR,
    "GET /history/summary": ANYONE,
    "GET /players/{name}": ANYONE,
    "GET /players/{name}/ratings/{ladder}": ANYONE,
    "GET /players/{name}/versions/{ladder}": ANYONE,
    "GET /ladders": ANYONE,
    "GET /ladders/{name}": ANYONE,
    "GET /ladders/{name}/analysis": ANYONE,
    "GET /ladders/{name}/export": ANYONE,
    "GET /ladders/{name}/entries": ANYONE,
    "DELETE /ladders/{name}/entries/{bot}": PLAYER + OPERATOR,
    "GET /tournaments": ANYONE,
    "GET /tournaments/{tournament}": ANYONE,
    "GET /tournaments/{tournament}/export": ANYONE,
    "GET /admin/actions": OPERATOR,
    "GET /admin/matches": OPERATOR,
    "POST /admin/matches/{match_id}/abort": (OPERATOR, WHY),
    "POST /admin/matches/{match_id}/void": (OPERATOR, WHY),
    "GET /admin/accounts": OPERATOR,
    "PUT /admin/accounts/{name}/ban": (OPERATOR, WHY),
    "DELETE /admin/accounts/{name}/ban": OPERATOR,
    "PUT /admin/accounts/{name}/bench": (OPERATOR, WHY),
    "DELETE /admin/accounts/{name}/bench": OPERATOR,
    "POST /admin/accounts/{name}/password": OPERATOR,
    "DELETE /admin/accounts/{name}/tokens": OPERATOR,
    "PUT /admin/accounts/{name}/operator": OPERATOR,
    "DELETE /admin/accounts/{name}/operator": OPERATOR,
    "POST /admin/ladders": (OPERATOR, {"name": "new", "game": "arcomage"}),
    "PATCH /admin/ladders/{name}": (OPERATOR, {"paused": True}),
    "GET /admin/ladders/{name}/versions": OPERATOR,
    "GET /admin/ladders/{name}/versions.zip": OPERATOR,
    "POST /admin/ladders/{name}/close": OPERATOR,
    "POST /admin/ladders/{name}/seasons": (OPERATOR, {}),
    "POST /admin/tournaments": (
        OPERATOR,
        {"name": "new", "game": "arcomage", "starts_at": from_now(3000)},
    ),
    "POST /admin/tournaments/{tournament}/start": (OPERATOR, {"starts_at": from_now(3000)}),
    "POST /admin/tournaments/{tournament}/cancel": OPERATOR,
    "PUT /admin/pools/{game}/{pool}": (OPERATOR, {"cards": pool_text(load_game("token-battle"))}),
    "DELETE /admin/pools/{game}/{pool}": OPERATOR,
    "POST /admin/pools/{game}/{pool}/default": OPERATOR,
    "POST /admin/runner-tokens": (OPERATOR, {"name": "new"}),
    "GET /admin/runner-tokens": OPERATOR,
    "GET /admin/runners": OPERATOR,
    "DELETE /admin/runner-tokens/{token_id}": OPERATOR,
    "PUT /admin/registration": (OPERATOR, {"registration": "open"}),
    "POST /admin/roster-headings": (OPERATOR, b"name\nAnother"),
    "GET /admin/groups": OPERATOR,
    "POST /admin/groups/{group}": (OPERATOR, b"name\nAnother"),
    "GET /admin/groups/{group}": OPERATOR,
    "GET /admin/groups/{group}/export": OPERATOR,
    "DELETE /admin/groups/{group}/{member}": OPERATOR,
    "DELETE /bots/{name}/tokens": PLAYER,
    "PATCH /bots/{name}": (PLAYER, {"name": "BOT"}),
    "DELETE /bots/{name}": PLAYER,
    "POST /logout": SIGNED_IN,
    "POST /me/deletion": (PEOPLE, {"password": "long enough"}),
}

UNPREFIXED = ("/healthz", "/livez", "/metrics")

# On a private server, the only routes that do not refuse a stranger or a guest as such.
FOR_STRANGERS = {*UNPREFIXED, "/registration", "/accounts", "/guests", "/login"}
FOR_GUESTS = FOR_STRANGERS | {"/me", "/me/registration", "/me/export", "/me/deletion", "/logout"}
FOR_GUESTS |= {"/me/matches"}
FOR_GUESTS |= {"/settings", "/games", "/games/{game}", "/rules/{hash}", "/rules/{hash}/guide"}

MESSAGES = {
    "hello": ANYONE,
    "watch": (ANYONE, {"match": "{running}"}),
    "unwatch": (ANYONE, {"match": "{running}"}),
    "preview": (PLAYER, {"match": "{running}", "turn": 0, "moves": ["b2"]}),
    "move": (PLAYER, {"match": "{running}", "turn": 0, "move": "b2"}),
    "offer_draw": (PLAYER, {"match": "{running}"}),
    "accept_draw": (PLAYER, {"match": "{running}"}),
    "decline_draw": (PLAYER, {"match": "{running}"}),
    "abort": (PLAYER, {"match": "{to_abort}"}),
    "hint": ((), {"match": "{running}", "turn": 0}),
    "resign": (PLAYER, {"match": "{running}"}),
    "challenge": (SIGNED_IN, {"opponent": "rival", "game": "arcomage"}),
    "withdraw": (PLAYER, {"challenge": "{sent}"}),
    "decline": (PLAYER, {"challenge": "{to_decline}"}),
    "accept": (PLAYER, {"challenge": "{to_accept}"}),
    "play_on": (SIGNED_IN, {"match": "{match_id}", "turn": 0, "opponent": "rival-bot"}),
    "rematch": (PLAYER, {"match": "{match_id}"}),
    "attend": (SIGNED_IN, {"invitation": "{invitation_id}"}),
    "leave_invitation": ANYONE,
    "sandbox": (SIGNED_IN, {"game": "token-battle"}),
    "queue": (SIGNED_IN, {"game": "arcomage"}),
    "leave_queue": (SIGNED_IN, {"game": "arcomage"}),
    "join_ladder": (BOT, {"ladder": "arcomage"}),
    "leave_ladder": (SIGNED_IN, {"ladder": "arcomage"}),
    "check_in": (SIGNED_IN, {"tournament": "cup"}),
    "check_out": (SIGNED_IN, {"tournament": "cup"}),
}


@pytest.fixture
async def server(start_server):
    return await start_server(runner_lease_ms=600_000)


def callers_and_body(line):
    return line if line and isinstance(line[0], tuple) else (line, None)


def fill_in(body, ids):
    if not isinstance(body, dict):
        return body
    return {
        name: value.format(**ids) if isinstance(value, str) else value
        for name, value in body.items()
    }


async def populate(server, *, with_hosting=True):
    """Make one of each thing that a route or a message can name, and return their ids."""
    for operator in ("boss", "operator"):
        await server.operator(operator)
    await server.bot_account("other-bot", owner="other-owner")
    player, rival = await server.connect("player"), await server.connect("rival")
    await server.bot("rival-bot", owner="rival")
    await (await server.bot("bot", owner="player")).must("join_ladder", ladder="arcomage")
    while (running := await start_match(player, rival, "tic-tac-toe"))[0][0] is not player:
        pass
    await server.admin(
        "POST", "/tournaments", {"name": "cup", "game": "arcomage", "starts_at": from_now(3000)}
    )
    (member,) = (await server.admin("POST", "/groups/class", content=b"name\nSomeone"))["people"]

    async def challenge(one, other):
        return (await one.must("challenge", opponent=other.name, game="arcomage"))["challenge"]

    hosting = await populate_hosting(server, rival) if with_hosting else {}
    return hosting | {
        "match_id": await concede(player, rival),
        "running": running[1][0]["match"],
        "to_abort": (await start_match(player, rival, "tic-tac-toe"))[1][0]["match"],
        "sent": await challenge(player, rival),
        "to_decline": await challenge(rival, player),
        "to_accept": await challenge(rival, player),
        "invitation_id": (
            await server.http("POST", "/invitations", {"game": "arcomage"}, by="player")
        ).json()["id"],
        "token_id": (await server.http("POST", "/bots/bot/tokens", by="player")).json()["token_id"],
        "deck_id": (await server.get("/decks", by="player"))["decks"][0]["id"],
        "hash": (await server.get("/games"))["games"][0]["rules"],
        "code": member["invitation"],
        "member": member["id"],
        "game": "token-battle",
        "ladder": "arcomage",
        "tournament": "cup",
        "group": "class",
        "bot": "bot",
    }


async def populate_hosting(server, rival):
    """Give the player a hosted bot with a log, and a second version that is being built."""
    runner = await FakeRunner.start(server)
    match, seat = await play_a_hosted_match(server, runner, rival, "hosted", owner="player")
    await upload(server, "hosted", b"int second;", owner="player")
    orders = await runner.poll()
    server.tokens |= {"runner": runner.token, "play-token": orders["bots"][0]["token"]}
    return {
        "runner": runner.id,
        "runner_token_id": runner.token_id,
        "version_id": orders["builds"][0]["id"],
        "assignment_id": orders["bots"][0]["id"],
        "number": 2,
        "hosted_match": match,
        "seat": seat,
    }


def placeholders_for(route, ids):
    """Return `ids` with the placeholders whose meaning differs from route to route."""
    name = "bot"
    if "/ladders/" in route:
        name = "arcomage"
    elif "/admin/accounts/" in route:
        name = "other-bot" if route.endswith("bench") else "rival"
    elif re.search("/bots/{name}/(versions|hosting|logs)", route):
        name = "hosted"
    return (
        ids
        | {"name": name, "pool": "shipped" if route.endswith("default") else "spring"}
        | ({"match_id": ids["running"]} if route.endswith("abort") else {})
        | ({"match_id": ids["hosted_match"]} if "/logs/" in route else {})
        | ({"token_id": ids["runner_token_id"]} if "runner-tokens" in route else {})
    )


async def test_the_tables_know_every_route_and_message(server):
    """The app's own list too, as a route can be left out of the OpenAPI document."""
    paths = (await server.get("/openapi.json"))["paths"]
    documented = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path in paths
        for method in paths[path]
    }
    assert documented == {route.partition("?")[0] for route in ROUTES}
    assert undocumented(server.application) == {"/api/v1/openapi.json", "/healthz", "/livez"}
    kinds = (kind.model_fields["type"].annotation for kind in typing.get_args(requests.Request))
    assert {typing.get_args(kind)[0] for kind in kinds} == set(MESSAGES)


def undocumented(application):
    routes = iter_route_contexts(make_http(application.services).routes)
    return {
        r.path
        for r in routes
        if not isinstance(r.route, Mount) and not getattr(r, "include_in_schema", False)
    }


@pytest.mark.parametrize("caller", ANYONE)
async def test_each_route_serves_just_whom_it_should(server, caller):
    ids = await populate(server)
    for route, line in ROUTES.items():
        allowed, body = callers_and_body(line)
        method, path = route.format(**placeholders_for(route, ids)).split()
        if path == "/me/deletion" and caller in PEOPLE:  # They have just signed out.
            again = await server.http("POST", "/login", {"name": caller, "password": "long enough"})
            server.tokens[caller] = again.json()["token"]
        sent = {"content": body} if isinstance(body, bytes) else {"body": fill_in(body, ids)}
        path = f"/../..{path}" if path in UNPREFIXED else path
        answer = await server.http(
            method, path, by=None if caller == "stranger" else caller, **sent
        )
        expected = (200, 201, 204) if caller in allowed else refusals_for(route)
        assert answer.status_code in expected, (route, answer.text)


def refusals_for(route):
    """An upload under another's bot's name is an attempt to make a bot of that name."""
    return (401, 403, 404, *([409] if route == "POST /bots/{name}/versions" else []))


@pytest.mark.parametrize("caller", [pytest.param("runner", marks=pytest.mark.slow), "play-token"])
async def test_a_runners_tokens_open_no_route_of_an_account(server, caller):
    ids = await populate(server)
    opened = set()
    for route, line in ROUTES.items():
        allowed, body = callers_and_body(line)
        if "stranger" not in allowed:
            method, path = route.format(**placeholders_for(route, ids)).split()
            sent = {"content": body} if isinstance(body, bytes) else {"body": fill_in(body, ids)}
            answer = await server.http(method, path, by=caller, **sent)
            if answer.status_code not in (401, 403):
                opened.add(route)
                assert answer.is_success, (route, answer.text)
    for_runners = {route for route in ROUTES if "/runners/" in route}
    assert opened == (for_runners if caller == "runner" else {"GET /me"})


async def test_a_play_token_can_only_play_and_a_runner_token_cannot_say_hello(server):
    ids, socket = await populate(server), await server.socket()
    assert (
        await (await server.socket()).refused("hello", token=server.tokens["runner"])
        == "unauthorized"
    )
    await socket.must("hello", token=server.tokens["play-token"])
    passed = set()
    for kind, line in MESSAGES.items():
        answer = await socket.ask(kind, **fill_in(callers_and_body(line)[1] or {}, ids))
        if "can only play" not in answer.get("message", ""):
            passed.add(kind)
    contests = {"join_ladder", "leave_ladder", "check_in", "check_out"}
    assert passed == {
        "hello",
        "watch",
        "unwatch",
        "move",
        "preview",
        "resign",
        *("offer_draw", "accept_draw", "decline_draw"),
        "accept",
        "decline",
        *contests,
    }


@pytest.mark.parametrize(("caller", "served"), [(None, FOR_STRANGERS), ("guest", FOR_GUESTS)])
async def test_a_private_server_refuses_all_else_to_strangers_and_guests(server, caller, served):
    ids = await populate(server)
    server.tokens["guest"] = (await server.http("POST", "/guests")).json()["token"]
    await server.admin("PUT", "/registration", {"registration": "closed"})

    socket = await server.socket()
    await socket.must("hello", token=server.tokens.get(caller))
    passed = set()
    for kind, line in MESSAGES.items():
        answer = await socket.ask(kind, **fill_in(callers_and_body(line)[1] or {}, ids))
        if "is private" not in answer.get("message", ""):
            passed.add(kind)
    for_players = {"move", "preview", "resign", "abort", "hint"}
    for_players |= {"offer_draw", "accept_draw", "decline_draw"}
    assert passed == {"hello", "unwatch", *(for_players if caller else ())}
    assert [message["type"] for message in await socket.rest()] == ["welcome"]

    passed = set()
    for route in (*ROUTES, "GET /openapi.json", "GET /%6cobby", "GET /lobby/", "GET /new-route"):
        method, path = route.format(**placeholders_for(route, ids)).split()
        path = f"/../..{path}" if path in UNPREFIXED else path
        if route == "POST /logout":  # It must come last.
            continue
        answer = await server.http(method, path, by=caller)
        if "is private" in answer.text:
            assert answer.status_code == (403 if caller else 401)
        else:
            passed.add(route.split()[1])
    if (await server.http("POST", "/logout", by=caller)).is_success:
        passed.add("/logout")
    assert passed == served


@pytest.mark.parametrize("caller", ANYONE)
async def test_each_message_serves_just_whom_it_should(server, caller):
    ids, socket = await populate(server, with_hosting=False), await server.socket()
    for kind, line in MESSAGES.items():
        allowed, fields = callers_and_body(line)
        fields = (
            {"token": server.tokens.get(caller)} if kind == "hello" else fill_in(fields or {}, ids)
        )
        answer = await socket.ask(kind, **fields)
        expected = (None,) if caller in allowed else ("unauthorized", "forbidden", "not_found")
        assert answer.get("code") in expected, (kind, answer)
