"""Messages and HTTP requests of any size. Each attempt returns its refusal, if it gets one."""

import asyncio
import json
from itertools import count

import msgpack
import websockets

from tests.support.wire import from_now

MIB = 2**20

_serials = count()


async def frame(site, sent):
    """Send a frame before `hello`, so that one within the limits is merely unauthorized."""
    socket = await site.socket("json" if isinstance(sent, str) else "msgpack")
    try:
        await socket.socket.send(sent)
        answer = await socket._first(lambda _: True)
    except websockets.ConnectionClosed as closed:
        assert closed.rcvd.code == 1009
        return closed.rcvd.reason
    return answer["message"] if answer.get("code") == "bad_message" else None


def message(site, kind, **fields):
    return frame(site, json.dumps({"type": kind, **fields}, separators=",:"))


def challenge(site, **terms):
    return message(site, "challenge", opponent="one", game="arcomage", **terms)


async def http(site, route, body=None, **arguments):
    method, path = route.split()
    headers = {"Authorization": f"Bearer {site.tokens['boss']}"}
    headers["Content-Type"] = "text/csv" if "/groups/" in path else "application/json"
    answer = await site.http(method, path, body, headers=headers, **arguments)
    assert answer.status_code < 500, answer.text
    return answer.json()["message"] if answer.status_code in (400, 413, 431) else None


async def head(site, size):
    reader, writer = await asyncio.open_connection("127.0.0.1", site.url.rpartition(":")[2])
    start = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nOther: "
    writer.write(start.ljust(size - 4, b"x") + b"\r\n\r\n")
    answer = await reader.read()
    writer.transport.abort()
    return json.loads(answer.partition(b"\r\n\r\n")[2]).get("message")


def contest(site, kind, **terms):
    named = {"name": f"contest-{next(_serials)}", "game": "arcomage", "starts_at": from_now(3000)}
    return http(site, f"POST /admin/{kind}", named | terms)


def sign_up(site, **given):
    return http(site, "POST /accounts", {"name": "boss", "password": "long enough", **given})


def deep(levels):
    return '{"type":"hello","other":' + "[" * (levels - 1) + "0" + "]" * (levels - 1) + "}"


def deep_msgpack(levels):
    return msgpack.packb({"type": "hello", "other": 0})[:-1] + b"\x91" * (levels - 1) + b"\0"


# For each: input of size n, and a size far past the limit.
ATTEMPTS = {
    "A message": (lambda site, n: frame(site, '{"type":"hello"}'.ljust(n)), 8 * MIB),
    "Nesting in a JSON message": (lambda site, n: frame(site, deep(n)), 32_000),
    "Nesting in a MessagePack message": (lambda site, n: frame(site, deep_msgpack(n)), 65_000),
    "A number in JSON": (lambda site, n: frame(site, f'{{"type":"hello","id":{"9" * n}}}'), 65_000),
    "A note": (
        lambda site, n: message(site, "move", match="m", turn=0, move="", note="x" * n),
        65_000,
    ),
    "A name, id or version": (lambda site, n: message(site, "hello", version="x" * n), 65_000),
    "Games in a `hello`": (lambda site, n: message(site, "hello", games=[""] * n), 20_000),
    "Options": (lambda site, n: challenge(site, options=dict.fromkeys(range(n), 0)), 7000),
    "Moves in a `preview`": (
        lambda site, n: message(site, "preview", match="m", turn=0, moves=[""] * n),
        20_000,
    ),
    "Stacks in a deck": (lambda site, n: challenge(site, deck=[[]] * n), 20_000),
    "Cards in a stack": (lambda site, n: challenge(site, deck=[[""] * n]), 20_000),
    "A bot's matches at once on a ladder": (
        lambda site, n: message(site, "join_ladder", ladder="arcomage", concurrency=n),
        10**4000,
    ),
    "A request's head": (head, 8 * MIB),
    "A body": (lambda site, n: http(site, "PATCH /settings", content="{}".ljust(n)), 4 * MIB),
    "A roster, or a pool with its ratios": (
        lambda site, n: http(site, "POST /admin/groups/class", content="id\n1".ljust(n, "\n")),
        4 * MIB,
    ),
    "Nesting in a body": (
        lambda site, n: http(site, "POST /me/groups", content='{"invitation":"",' + deep(n)[1:]),
        32_000,
    ),
    "An account's name": (lambda site, n: sign_up(site, name="x" * n), 65_000),
    "A password": (lambda site, n: sign_up(site, password="x" * n), 65_000),
    "A page of a list": (lambda site, n: http(site, f"GET /matches?limit={n}"), 10**400),
    "An operator's reason": (
        lambda site, n: http(site, "POST /admin/matches/none/void", {"reason": "x" * n}),
        65_000,
    ),
    "Groups in a contest": (lambda site, n: contest(site, "ladders", groups=["a"] * n), 15_000),
    "Names in a contest": (lambda site, n: contest(site, "ladders", names=["a"] * n), 15_000),
    "Games in a tournament's pairing": (
        lambda site, n: contest(site, "tournaments", games=n),
        10**400,
    ),
}

# Within every limit of size, and each built to cost far more than its size.
COSTLY = {
    "arrays that claim room": lambda site: frame(site, (b"\xdc\xff\xff" * 1000).ljust(65_536)),
    "bad ratios": lambda site: http(
        site,
        "PUT /admin/pools/token-battle/new",
        {"cards": "", "ratios": {"rules": "", "games": 0, "beside": [[0] * 500_000]}},
    ),
}
