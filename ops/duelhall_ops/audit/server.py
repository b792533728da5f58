"""The server that the audit examines, and a client that records all that it is sent."""

import asyncio
import csv
import itertools
import json
import random
from collections.abc import AsyncIterator, Iterable, MutableSequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import httpx
from sqlalchemy import Engine
from websockets import ClientConnection, connect
from websockets.typing import Subprotocol

from duelhall.http import socket_url
from duelhall_games import Game, Json
from duelhall_ops.serve.private_server import create_account, private_server
from duelhall_protocol import JSON
from duelhall_server.app.application import Application
from duelhall_server.db.opening import open_to_serve
from duelhall_server.reviews.judge import Judge


class CheckFailedError(Exception):
    """A check has found a fault, which the message describes."""


class _NoShuffle(random.Random):
    """Leaves the seats unshuffled, so that a challenger always gets seat 0."""

    def shuffle(self, x: MutableSequence[Any]) -> None:
        pass


def _parse_body(reply: httpx.Response) -> Any:
    kind = reply.headers["content-type"]
    if kind.startswith("text/csv"):
        return list(csv.DictReader(reply.text.splitlines()))
    if "ndjson" in kind:
        return [json.loads(line) for line in reply.text.splitlines()]
    return reply.json()


@dataclass(eq=False)
class RecordingClient:
    """One person's sockets and HTTP requests. Everything that arrives is kept in `received`."""

    server: "AuditServer"
    name: str
    token: str | None
    received: list[Json] = field(default_factory=list)
    _socket: ClientConnection = field(init=False)
    _ids: "itertools.count[int]" = field(default_factory=itertools.count)

    async def connect(self) -> None:
        """Open another socket, as a new tab would, and use it from now on."""
        self._socket = await self.server.exits.enter_async_context(
            connect(
                socket_url(self.server.url),
                subprotocols=[Subprotocol(JSON.subprotocol)],
                max_queue=None,
                open_timeout=None,
                proxy=None,
            )
        )
        await self.request_ok("hello", token=self.token)

    async def request(self, kind: str, /, **fields: Any) -> Json:
        """Send a request, and return its `ok` or `error` message."""
        request_id = next(self._ids)
        await self._socket.send(JSON.encode({**fields, "type": kind, "id": request_id}))
        while True:
            message = JSON.decode(await self._socket.recv())
            self.received.append(message)
            if message.get("id") == request_id:
                return message

    async def request_ok(self, kind: str, /, **fields: Any) -> Json:
        """Send an honest request, and fail the check if it is refused."""
        reply = await self.request(kind, **fields)
        if reply["type"] != "ok":
            raise CheckFailedError(f"an honest `{kind}` was refused: {reply['message']}")
        return reply

    async def drain(self) -> None:
        """Receive all that has been sent so far, by waiting for a reply that comes after it."""
        await self.request_ok("unwatch", match="none")

    async def latest_state(self) -> Json:
        await self.drain()
        return next(sent for sent in reversed(self.received) if sent.get("type") == "state")

    async def wait_for_state(self, match: str, seat: int, seq: int) -> None:
        """Receive until a seat's state with this `seq` has come, or a later one."""
        while not any(
            (sent.get("match"), sent.get("seat")) == (match, seat) and sent["seq"] >= seq
            for sent in self.received
        ):
            self.received.append(JSON.decode(await self._socket.recv()))

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    async def http(self, method: str, path: str, body: Json | None = None) -> Any:
        """Make an HTTP request, and record and return the parsed body."""
        reply = await self.server.http.request(method, path, json=body, headers=self.headers())
        if reply.is_server_error:
            # It would fail alike in both matches, and pass for a route that keeps its secrets.
            raise CheckFailedError(f"`{path}` fails with {reply.status_code}")
        self.received.append(
            {"path": path, "status": reply.status_code, "body": _parse_body(reply)}
        )
        return self.received[-1]["body"]

    async def select_deck(self, game: str, name: str, cards: list[list[str]]) -> None:
        deck = await self.http(
            "POST", "/api/v1/decks", {"game": game, "name": name, "cards": cards}
        )
        await self.http("PATCH", f"/api/v1/decks/{deck['id']}", {"selected": True})


@dataclass
class AuditServer:
    """A running server, with access to its insides. `exits` closes when it stops."""

    url: str
    application: Application
    engine: Engine
    http: httpx.AsyncClient
    exits: AsyncExitStack
    rng: random.Random
    """The source of the server's random decks."""

    @property
    def games(self) -> list[Game]:
        return list(self.application.catalog.games.values())

    async def create_account(self, name: str, kind: Literal["human", "bot"] = "human") -> str:
        """Create an account, and return its token."""
        return await create_account(self.application, name, kind)

    async def new_client(
        self, name: str | None, kind: Literal["human", "bot"] = "human"
    ) -> RecordingClient:
        """Connect as a new account or, without a name, as an anonymous spectator."""
        client = RecordingClient(
            self, name or "a stranger", name and await self.create_account(name, kind)
        )
        await client.connect()
        return client


@cache
def _empty_database() -> bytes:
    """Return a SQLite file with every table, which is far quicker to copy than to make again."""
    with TemporaryDirectory(prefix="duelhall-audit-") as folder:
        with open_to_serve(f"sqlite:///{folder}/audit.db"):
            pass
        return Path(folder, "audit.db").read_bytes()


@asynccontextmanager
async def audit_server(
    games: Iterable[Game] | None = None, judge: Judge | None = None
) -> AsyncIterator[AuditServer]:
    """Run the real server on a temporary database. A challenger always gets seat 0 there."""
    async with AsyncExitStack() as exits:
        folder = exits.enter_context(TemporaryDirectory(prefix="duelhall-audit-"))
        await asyncio.to_thread(Path(folder, "audit.db").write_bytes, _empty_database())
        db = f"sqlite:///{folder}/audit.db"
        rng = _NoShuffle(0)
        server = await exits.enter_async_context(private_server(db, games, rng, judge))
        # Each check has one time limit, for all of its requests.
        http = httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=None)
        await exits.enter_async_context(http)
        yield AuditServer(server.url, server.application, server.engine, http, exits, rng)
