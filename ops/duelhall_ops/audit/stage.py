"""A throwaway server, and clients that hide nothing of what it sends."""

import csv
import itertools
import json
import random
from collections.abc import AsyncIterator, Iterable, MutableSequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory
from typing import Any, Literal

import httpx
from sqlalchemy import Connection, Engine
from websockets import ClientConnection, connect
from websockets.typing import Subprotocol

from duelhall.http import socket_url
from duelhall_games import Game, Json
from duelhall_protocol import JSON
from duelhall_server.accounts import account_store, token_store
from duelhall_server.app.application import Application
from duelhall_server.app.server import run_server
from duelhall_server.core.settings import Settings


class Fault(Exception):
    """What a check found."""


class _ChallengerFirst(random.Random):
    def shuffle(self, x: MutableSequence[Any]) -> None:
        pass


def _read(answer: httpx.Response) -> Any:
    kind = answer.headers["content-type"]
    if kind.startswith("text/csv"):
        return list(csv.DictReader(answer.text.splitlines()))
    if "ndjson" in kind:
        return [json.loads(line) for line in answer.text.splitlines()]
    return answer.json()


@dataclass(eq=False)
class Visitor:
    """Keeps everything that it receives, on all its sockets and over HTTP."""

    stage: "Stage"
    name: str
    token: str | None
    received: list[Json] = field(default_factory=list)
    _socket: ClientConnection = field(init=False)
    _ids: "itertools.count[int]" = field(default_factory=itertools.count)

    async def connect(self) -> None:
        """Opens another tab, and goes on in that one."""
        self._socket = await self.stage.exits.enter_async_context(
            connect(
                socket_url(self.stage.url),
                subprotocols=[Subprotocol(JSON.subprotocol)],
                max_queue=None,
                open_timeout=None,
                proxy=None,
            )
        )
        await self.must("hello", token=self.token)

    async def ask(self, kind: str, /, **fields: Any) -> Json:
        """Returns the `ok` or the `error`."""
        request_id = next(self._ids)
        await self._socket.send(JSON.encode({**fields, "type": kind, "id": request_id}))
        while True:
            message = JSON.decode(await self._socket.recv())
            self.received.append(message)
            if message.get("id") == request_id:
                return message

    async def must(self, kind: str, /, **fields: Any) -> Json:
        answer = await self.ask(kind, **fields)
        if answer["type"] != "ok":
            raise Fault(f"an honest `{kind}` was refused: {answer['message']}")
        return answer

    async def catch_up(self) -> None:
        """Receives all that has been sent so far, as that comes before any answer."""
        await self.must("unwatch", match="none")

    async def latest_state(self) -> Json:
        await self.catch_up()
        return next(sent for sent in reversed(self.received) if sent.get("type") == "state")

    async def http(self, method: str, path: str, body: Json | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        answer = await self.stage.http.request(method, path, json=body, headers=headers)
        if answer.is_server_error:
            # It would fail alike in both matches, and pass for a route that keeps its secrets.
            raise Fault(f"`{path}` fails with {answer.status_code}")
        self.received.append({"path": path, "status": answer.status_code, "body": _read(answer)})
        return self.received[-1]["body"]

    async def select_deck(self, game: str, name: str, cards: list[list[str]]) -> None:
        deck = await self.http(
            "POST", "/api/v1/decks", {"game": game, "name": name, "cards": cards}
        )
        await self.http("PATCH", f"/api/v1/decks/{deck['id']}", {"selected": True})


@dataclass
class Stage:
    url: str
    application: Application
    engine: Engine
    http: httpx.AsyncClient
    exits: AsyncExitStack
    rng: random.Random
    """The server draws random decks from it."""

    @property
    def games(self) -> list[Game]:
        return list(self.application.catalog.games.values())

    async def token(self, name: str, kind: Literal["human", "bot"] = "human") -> str:
        def create(db: Connection) -> str:
            return token_store.issue(db, account_store.create(db, name, kind).id).token

        return await self.application.database.write(create)

    async def visitor(self, name: str | None, kind: Literal["human", "bot"] = "human") -> Visitor:
        """Without a name, an anonymous spectator."""
        visitor = Visitor(self, name or "a stranger", name and await self.token(name, kind))
        await visitor.connect()
        return visitor


@asynccontextmanager
async def stage(games: Iterable[Game] | None = None) -> AsyncIterator[Stage]:
    """The real server, but for one thing: a challenger always gets seat 0."""
    async with AsyncExitStack() as exits:
        folder = exits.enter_context(TemporaryDirectory(prefix="duelhall-audit-"))
        db = f"sqlite:///{folder}/audit.db"
        settings = Settings(host="127.0.0.1", port=0, db=db, no_rate_limits=True)
        rng = _ChallengerFirst(0)
        server = await exits.enter_async_context(run_server(settings, games, rng))
        # Each check has one time limit, for all of its requests.
        http = httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=None)
        await exits.enter_async_context(http)
        yield Stage(server.url, server.application, server.engine, http, exits, rng)
