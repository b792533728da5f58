"""A client written against the protocol alone, which shares no code with the SDK."""

import asyncio
import itertools
import json
import random
import ssl
import time
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import httpx
import msgpack
import websockets

TIMEOUT_S = 180  # Only a failing test waits this long.
GAMES = ["arcomage", "checkers", "tic-tac-toe", "token-battle"]


async def eventually(check):
    """Call the coroutine function `check` until it returns something true, and return that."""
    started = time.monotonic()
    async with asyncio.timeout(TIMEOUT_S):
        while not (answer := await check()):  # noqa: ASYNC110
            # Less often as time passes, or the checks would slow down what they wait for.
            await asyncio.sleep(min(0.02 + (time.monotonic() - started) / 20, 0.25))
    return answer


async def until(condition):
    """Call the plain function `condition` until it returns something true, and return that."""

    async def check():
        return condition()

    return await eventually(check)


class Socket:
    """A websocket to the server. Messages that nobody has asked for yet wait in `unread`."""

    def __init__(self, socket, name):
        self.socket = socket
        self.name = name
        self.unread = []
        self._ids = itertools.count(1)

    async def send(self, **message):
        text = self.socket.subprotocol == "duelhall.v1.json"
        await self.socket.send(json.dumps(message) if text else msgpack.packb(message))

    async def expect(self, kind, **fields):
        """Wait for the first unread message of that type with those fields, and return it."""
        wanted = {"type": kind, **fields}
        return await self._first(lambda m: all(m.get(k, ...) == v for k, v in wanted.items()))

    async def ask(self, kind, **fields):
        """Send a request, and return its `ok` or `error`."""
        request = next(self._ids)
        await self.send(type=kind, id=request, **fields)
        return await self._first(lambda message: message.get("id") == request)

    async def must(self, kind, **fields):
        """Send a request that must succeed, and return its `ok`."""
        answer = await self.ask(kind, **fields)
        assert answer["type"] == "ok", answer
        return answer

    async def refused(self, kind, **fields):
        """Send a request that must fail, and return the error's code."""
        answer = await self.ask(kind, **fields)
        assert answer["type"] == "error" and answer["message"], answer
        return answer["code"]

    async def rest(self):
        """Return all that the server has sent so far and is still unread."""
        await self.settle()
        await self.must("unwatch", match="none")
        messages, self.unread = self.unread, []
        return messages

    async def settle(self):
        """With several nodes, wait for what is on its way from one to another."""

    async def ending(self, match):
        """Wait for the state in which a match has its result."""
        return await self._first(lambda m: m.get("match") == match and m.get("result"))

    async def close_code(self):
        """Discard messages until the socket closes, and return the close code."""
        async with asyncio.timeout(TIMEOUT_S):
            try:
                while True:
                    await self.socket.recv()
            except websockets.ConnectionClosed:
                return self.socket.close_code

    async def move(self, state, move=None, **fields):
        move = move or state["legal"][0]
        return await self.must(
            "move", match=state["match"], turn=state["turn"], move=move, **fields
        )

    async def play_out(self, state):
        """Move at random from `state` on, and return every state of the match."""
        states, rng = [state], random.Random(0)
        while not state["result"]:
            if state["legal"]:
                await self.move(state, rng.choice(state["legal"]))
            state = await self.expect("state", match=state["match"])
            states.append(state)
        return states

    async def _first(self, is_wanted):
        index = 0
        async with asyncio.timeout(TIMEOUT_S):
            while True:
                if index == len(self.unread):
                    frame = await self.socket.recv()
                    load = json.loads if isinstance(frame, str) else msgpack.unpackb
                    self.unread.append(load(frame))
                if is_wanted(self.unread[index]):
                    return self.unread.pop(index)
                index += 1


class Site:
    """A server at an address, as its users reach it."""

    def __init__(self, url=None):
        self.url = url
        self.tokens = {}
        self._exits = AsyncExitStack()
        no_roots = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # They are slow to load, and unused.
        self._http = httpx.AsyncClient(trust_env=False, timeout=TIMEOUT_S, verify=no_roots)

    async def __aenter__(self):
        await self._exits.enter_async_context(self._http)
        return self

    async def __aexit__(self, *_):
        await self._exits.aclose()

    async def http(self, method, path, body=None, *, by=None, url=None, **arguments):
        """Send a request to the API. `by` names an account that this site has made."""
        if by:
            arguments["headers"] = {"Authorization": f"Bearer {self.tokens[by]}"}
        return await self._http.request(
            method, f"{url or self.url}/api/v1{path}", json=body, **arguments
        )

    async def get(self, path, **arguments):
        return (await self.http("GET", path, **arguments)).raise_for_status().json()

    async def account(self, name):
        """Return a person's token, and sign them up first if they are new."""
        if name not in self.tokens:
            answer = await self.http("POST", "/accounts", {"name": name, "password": "long enough"})
            self.tokens[name] = answer.raise_for_status().json()["token"]
        return self.tokens[name]

    async def bot_account(self, name, owner=None):
        owner = owner or f"{name}-owner"
        if name not in self.tokens:
            await self.account(owner)
            answer = await self.http("POST", "/bots", {"name": name}, by=owner)
            self.tokens[name] = answer.raise_for_status().json()["token"]
        return self.tokens[name]

    async def socket(self, codec="json", name=None, url=None, **arguments):
        socket = await websockets.connect(
            (url or self.url).replace("http", "ws") + "/ws",
            subprotocols=[f"duelhall.v1.{codec}"] if codec else None,
            **{"proxy": None, "max_queue": None, "close_timeout": 1, **arguments},
        )

        async def close():
            if socket.close_code is None:
                await socket.close()

        self._exits.push_async_callback(close)
        return Socket(socket, name)

    async def connect(self, name=None, codec="json", **hello):
        """Open a socket and say hello as that person or bot, or with no name as a spectator."""
        if name:
            hello["token"] = await self.account(name)
        socket = await self.socket(codec, name)
        await socket.must("hello", **hello)
        await socket.expect("welcome")
        return socket

    async def bot(self, name, owner=None, **hello):
        await self.bot_account(name, owner)
        return await self.connect(name, **hello)

    async def pair(self, codec="json"):
        return await self.connect("one", codec), await self.connect("two", codec)


async def start_match(challenger, opponent, game="token-battle", **terms):
    """Start a match by a challenge. Return the two sockets and their first states, both by seat."""
    offer = await challenger.must("challenge", opponent=opponent.name, game=game, **terms)
    await opponent.expect("challenged", challenge=offer["challenge"])
    await opponent.must("accept", challenge=offer["challenge"])
    sockets = [challenger, opponent]
    states = [await socket.expect("state", challenge=offer["challenge"]) for socket in sockets]
    return (sockets, states) if states[0]["seat"] == 0 else (sockets[::-1], states[::-1])


async def start_group_match(sockets, game, **terms):
    """Like `start_match`, for a challenge by the first of any number of players."""
    challenger, *opponents = sockets
    names = [opponent.name for opponent in opponents]
    offer = (await challenger.must("challenge", opponents=names, game=game, **terms))["challenge"]
    for opponent in opponents:
        await opponent.expect("challenged", challenge=offer)
        await opponent.must("accept", challenge=offer)
    states = [await socket.expect("state", challenge=offer) for socket in sockets]
    by_seat = sorted(zip(sockets, states, strict=True), key=lambda each: each[1]["seat"])
    return [socket for socket, _ in by_seat], [state for _, state in by_seat]


async def moving_first(site, game, **terms):
    """Start a match. Return its first state, the first mover's name and the other's socket."""
    (mover, other), (state, _) = await start_match(*await site.pair(), game, **terms)
    return state, mover.name, other


async def play_match(challenger, opponent, game="token-battle", **terms):
    """Play a whole match, and return every state that each seat got."""
    sockets, states = await start_match(challenger, opponent, game, **terms)
    return await asyncio.gather(*map(Socket.play_out, sockets, states))


async def concede(loser, winner, game="token-battle", **terms):
    """Start a match that `loser` resigns at once, and return its id."""
    _, (state, _) = await start_match(loser, winner, game, **terms)
    await loser.must("resign", match=state["match"])
    await loser.ending(state["match"])
    await winner.ending(state["match"])
    return state["match"]


async def house_has_played(site):
    """Wait until every game's ladder has standings, and return the matches."""

    async def all_have_standings():
        return all([(await site.get(f"/ladders/{game}"))["standings"] for game in GAMES])

    await eventually(all_have_standings)
    return (await site.get("/matches"))["matches"]


def won_by(seat, reason):
    """Return the result of a match of two that this seat has won."""
    return {"winner": seat, "reason": reason, "ranks": [1 + seat, 2 - seat]}


def from_now(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


async def lose_next(loser, *others):
    """Resign the next match that begins, and return its first state."""
    state = await loser.expect("state", result=None, turn=0)
    await loser.must("resign", match=state["match"])
    for socket in (loser, *others):
        await socket.ending(state["match"])
        socket.unread = [m for m in socket.unread if m.get("match") != state["match"]]
    return state
