"""One connection to a server."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator
from types import EllipsisType
from typing import Any, Self, cast

from websockets import ClientConnection, ConnectionClosed, InvalidHandshake, InvalidStatus, connect
from websockets.typing import Subprotocol

from duelhall.errors import Disconnected
from duelhall.http import DEFAULT_URL, base_url, is_local, read_answer, socket_url
from duelhall.tls import client_context, tls_remedy
from duelhall_protocol import MSGPACK, Codec, Refusal
from duelhall_protocol.messages import Account, Clock, Deck, Message, Ok, Options


class Client:
    """Use it with `async with`. Requests return once the server has said `ok`, or raise its
    `Refusal`; `async for` gives every other message. Both raise `Disconnected` once the
    connection is gone. It does not reconnect: make another.
    """

    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        version: str | None = None,
        games: list[str] | None = None,
        codec: Codec = MSGPACK,
    ) -> None:
        self.url = base_url(url)
        self.account: Account | None = None
        self._hello = {"token": token, "version": version, "games": games}
        self._codec = codec
        self._ids = itertools.count(1)
        self._answers: dict[int, asyncio.Future[Ok]] = {}
        self._inbox: asyncio.Queue[Message | None] = asyncio.Queue()
        self._gone: Disconnected | None = Disconnected("use the client with `async with`")

    async def __aenter__(self) -> Self:
        self._socket = await self._connect()
        self._gone = None
        self._reader = asyncio.create_task(self._read_all())
        try:
            await self.request("hello", **self._hello)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._socket.close()
        await self._reader

    async def __aiter__(self) -> AsyncIterator[Message]:
        while True:
            yield await self.receive()

    async def receive(self) -> Message:
        """The next message. Skip those whose `type` you do not know."""
        message = await self._inbox.get()
        if message is None:
            self._inbox.put_nowait(None)
            raise self._disconnected()
        return message

    async def request(self, kind: str, /, **fields: Any) -> Ok:
        """Sends any request of the protocol."""
        if self._gone:
            raise self._disconnected()
        request_id = next(self._ids)
        frame = self._codec.encode({"type": kind, "id": request_id, **fields})
        answer = self._answers[request_id] = asyncio.Future[Ok]()
        try:
            with contextlib.suppress(ConnectionClosed):  # The reader will fail `answer`.
                await self._socket.send(frame)
            return await answer
        finally:
            del self._answers[request_id]
            if not answer.cancel() and not answer.cancelled():
                answer.exception()  # Or asyncio logs it, if this was cancelled while it sent.

    async def challenge(
        self,
        opponent: str,
        game: str,
        *,
        options: Options | None = None,
        clock: Clock | EllipsisType | None = ...,
        rated: bool = False,
        pool: str | None = None,
        deck: str | Deck | None = None,
    ) -> str:
        """Returns the challenge's id. Leave `clock` out for the default; None is untimed."""
        terms = {"options": options, "rated": rated, "pool": pool, "deck": deck}
        timing = {} if clock is ... else {"clock": clock}
        ok = await self.request("challenge", opponent=opponent, game=game, **terms, **timing)
        return ok["challenge"]

    async def accept(self, challenge: str, *, deck: str | Deck | None = None) -> None:
        await self.request("accept", challenge=challenge, deck=deck)

    async def decline(self, challenge: str, message: str | None = None) -> None:
        """The challenger is shown `message`: one line, of up to 200 characters."""
        await self.request("decline", challenge=challenge, message=message)

    async def queue(self, game: str, *, deck: str | Deck | None = None) -> None:
        await self.request("queue", game=game, deck=deck)

    async def join_ladder(
        self, ladder: str, *, deck: str | Deck | None = None, concurrency: int = 1, rest_ms: int = 0
    ) -> None:
        await self.request(
            "join_ladder", ladder=ladder, deck=deck, concurrency=concurrency, rest_ms=rest_ms
        )

    async def leave_ladder(self, ladder: str) -> None:
        """No match of that ladder begins after it returns."""
        await self.request("leave_ladder", ladder=ladder)

    async def check_in(self, tournament: str, *, deck: str | Deck | None = None) -> None:
        """A refusal with `retry_after_ms` means that check-in has not opened yet."""
        await self.request("check_in", tournament=tournament, deck=deck)

    async def move(self, match: str, turn: int, move: str, note: str | None = None) -> None:
        """Safe to send again: a move is made once."""
        await self.request("move", match=match, turn=turn, move=move, note=note)

    async def resign(self, match: str) -> None:
        await self.request("resign", match=match)

    async def watch(self, match: str) -> None:
        await self.request("watch", match=match)

    async def _connect(self) -> ClientConnection:
        subprotocols = [Subprotocol(self._codec.subprotocol)]
        try:
            return await connect(
                socket_url(self.url),
                subprotocols=subprotocols,
                proxy=None if is_local(self.url) else True,
                ssl=client_context() if self.url.startswith("https:") else None,
                compression=None,
                close_timeout=2,
                # A node that freezes closes nothing, and another could take its place.
                ping_interval=5,
                ping_timeout=10,
            )
        except InvalidStatus as refused:
            read_answer(refused.response.status_code, bytes(refused.response.body))
            raise Disconnected(f"{self.url} is not a Duelhall server") from None
        except (OSError, InvalidHandshake) as problem:
            cause = (str(problem) or "no answer") + tls_remedy(problem)
            raise Disconnected(f"cannot reach {self.url}: {cause}") from None

    async def _read_all(self) -> None:
        try:
            async for frame in self._socket:
                self._sort(self._codec.decode(frame))
        except (ConnectionClosed, Refusal):
            await self._socket.close()
        finally:
            code, reason = self._socket.close_code, self._socket.close_reason
            self._gone = Disconnected(reason or f"the connection closed (code {code})", code)
            self._inbox.put_nowait(None)
            for answer in self._answers.values():
                if not answer.done():
                    answer.set_exception(self._disconnected())

    def _sort(self, message: dict[str, Any]) -> None:
        kind = message.get("type")
        if kind == "welcome":
            self.account = message["account"]
        elif kind in ("ok", "error") and "id" in message:
            answer = self._answers.get(message["id"])
            if answer is None or answer.done():
                return
            if kind == "ok":
                answer.set_result(cast(Ok, message))
            else:
                wait = message.get("retry_after_ms")
                answer.set_exception(Refusal(message["code"], message["message"], wait))
        else:
            self._inbox.put_nowait(cast(Message, message))

    def _disconnected(self) -> Disconnected:
        gone = self._gone or Disconnected("the connection closed")
        return Disconnected(str(gone), gone.close_code)
