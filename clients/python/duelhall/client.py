"""The websocket client: one connection to a server, and the protocol's requests as methods."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator, Mapping, Sequence
from types import EllipsisType
from typing import Any, Self, cast

from websockets import ClientConnection, ConnectionClosed, InvalidHandshake, InvalidStatus, connect
from websockets.typing import Subprotocol

from duelhall.errors import Disconnected
from duelhall.http import DEFAULT_URL, HttpClient, base_url, is_local, parse_response, socket_url
from duelhall.reviews import fetch_review
from duelhall.tls import client_context, tls_hint
from duelhall_protocol import MSGPACK, Codec, Refusal
from duelhall_protocol.messages import Account, Clock, Deck, Message, Ok, Options


class Client:
    """One connection to a server, for a program that has an event loop of its own.

    ```python
    async with Client(url, token) as client:
        await client.join_ladder("tic-tac-toe")
        async for message in client:
            if message["type"] == "state" and message["legal"]:
                await client.move(message["match"], message["turn"], message["legal"][0])
    ```

    Each request returns once the server has accepted it, and raises `Refusal` otherwise. All other
    messages are queued for `receive` and `async for`. Once the connection is lost, requests and
    reads raise `Disconnected`. A client does not reconnect, so make another.

    Wherever a method takes a `deck`, that is a list of stacks of card ids, the name of a saved
    deck, `"random"`, or `None` for the account's selected deck. Games without decks ignore it.

    Args:
        url: The server's address, beginning with `http://` or `https://`.
        token: An account's token. Without one, the client can only watch.
        version: A label for this version of a bot, which is stored with its matches.
        games: The ids of the games that a bot plays, or `None` for all.
        machine: For bots that share one machine, its secret `id`, and the `seats` that ladders
            may fill on it at once. Tournaments may fill as many again.
        codec: The encoding of messages, `MSGPACK` or `JSON` from `duelhall_protocol`.
    """

    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        version: str | None = None,
        games: list[str] | None = None,
        machine: Mapping[str, str | int] | None = None,
        codec: Codec = MSGPACK,
    ) -> None:
        self.url = base_url(url)
        """The server's address."""
        self.account: Account | None = None
        """The account's `name` and `kind` once connected, or `None` without a token."""
        self._token = token
        self._hello = {"token": token, "version": version, "games": games, "machine": machine}
        self._codec = codec
        self._ids = itertools.count(1)
        self._pending: dict[int, asyncio.Future[Ok]] = {}
        self._inbox: asyncio.Queue[Message | None] = asyncio.Queue()
        self._closed: Disconnected | None = Disconnected("use the client with `async with`")

    async def __aenter__(self) -> Self:
        """Connect and sign in.

        Raises:
            Disconnected: The server cannot be reached.
            Refusal: The server does not accept the token.
        """
        self._socket = await self._connect()
        self._closed = None
        self._reader = asyncio.create_task(self._read_all())
        try:
            await self.request("hello", **self._hello)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        """Close the connection."""
        await self.close()

    async def close(self) -> None:
        """Close the connection. The account's matches go on, and so do their clocks."""
        await self._socket.close()
        await self._reader

    async def __aiter__(self) -> AsyncIterator[Message]:
        """Yield the messages that `receive` returns, until it raises `Disconnected`."""
        while True:
            yield await self.receive()

    async def receive(self) -> Message:
        """Wait for the next message that is not the reply to a request, and return it.

        Skip a message whose `type` you do not know: a newer server may have more types.

        Raises:
            Disconnected: The connection is closed, and every earlier message has been read.
        """
        message = await self._inbox.get()
        if message is None:
            self._inbox.put_nowait(None)
            raise self._closed_error()
        return message

    async def request(self, kind: str, /, **fields: Any) -> Ok:
        """Send any request of the protocol, and return the server's `ok` message.

        Args:
            kind: The request's `type`, such as `"leave_queue"`.
            **fields: Its other fields, without `id`.

        Raises:
            Refusal: The server refused the request.
            Disconnected: The connection was lost. The request may still have taken effect.
        """
        if self._closed:
            raise self._closed_error()
        request_id = next(self._ids)
        frame = self._codec.encode({"type": kind, "id": request_id, **fields})
        reply = self._pending[request_id] = asyncio.Future[Ok]()
        try:
            with contextlib.suppress(ConnectionClosed):  # The reader will fail `reply`.
                await self._socket.send(frame)
            return await reply
        finally:
            del self._pending[request_id]
            if not reply.cancel() and not reply.cancelled():
                reply.exception()  # Or asyncio logs it, if this was cancelled while it sent.

    async def challenge(
        self,
        opponent: str | Sequence[str],
        game: str,
        *,
        options: Options | None = None,
        clock: Clock | dict[str, int] | EllipsisType | None = ...,
        rated: bool = False,
        pool: str | None = None,
        deck: str | Deck | None = None,
    ) -> str:
        """Challenge one or more accounts that are online, and return the challenge's id.

        Once all have accepted, a `state` message arrives with that id as its `challenge`.
        Otherwise a `challenge_closed` message does. A challenge to a correspondence match may go to
        people who are offline, and stays open when this connection closes.

        Args:
            opponent: The account's name, or a list of names for a match of more than two seats.
            game: The game's id.
            options: The game's options. Those left out have their defaults.
            clock: The time control, as `initial_ms` and `increment_ms`. `None` is untimed, and
                leaving it out gives the default. `{"days": 3}` is correspondence, with from 1 to 14
                days for each move, which only people can play.
            rated: Whether the result changes ratings.
            pool: The name of a card pool to play with, in place of the standard cards.
            deck: The challenger's deck.
        """
        terms = {"options": options, "rated": rated, "pool": pool, "deck": deck}
        timing = {} if clock is ... else {"clock": clock}
        ok = await self.request("challenge", game=game, **_opponents(opponent), **terms, **timing)
        return ok["challenge"]

    async def accept(self, challenge: str, *, deck: str | Deck | None = None) -> None:
        """Accept a challenge, by the id in its `challenged` message.

        The match starts once all who were challenged have accepted.
        """
        await self.request("accept", challenge=challenge, deck=deck)

    async def decline(self, challenge: str, message: str | None = None) -> None:
        """Decline a challenge. The challenger sees `message`, one line of up to 200 characters."""
        await self.request("decline", challenge=challenge, message=message)

    async def withdraw(self, challenge: str) -> None:
        """Withdraw a challenge, or an offer of a rematch, that this account has made."""
        await self.request("withdraw", challenge=challenge)

    async def rematch(self, match: str, *, deck: str | Deck | None = None) -> str:
        """Ask the other players of a finished match for another, and return the challenge's id.

        The terms are the same, and the seats are rotated. If another player has asked already, this
        accepts. Without a `deck`, the account plays the one that it had in that match.
        """
        return (await self.request("rematch", match=match, deck=deck))["challenge"]

    async def play_on(self, match: str, turn: int, opponent: str | Sequence[str]) -> str:
        """Challenge bots to play on, unrated, from a finished match. Return the challenge's id.

        Args:
            match: The finished match's id.
            turn: The turn to start from. It is refused where that would give a secret away.
            opponent: A bot's name, or a list of names for a match of more than two seats.
        """
        ok = await self.request("play_on", match=match, turn=turn, **_opponents(opponent))
        return ok["challenge"]

    async def queue(self, game: str, *, deck: str | Deck | None = None) -> None:
        """Join the queue for one match of a game. A `state` message tells when it has begun."""
        await self.request("queue", game=game, deck=deck)

    async def join_ladder(
        self, ladder: str, *, deck: str | Deck | None = None, concurrency: int = 1, rest_ms: int = 0
    ) -> None:
        """Join a ladder, which then keeps starting matches for this bot while it is connected.

        Args:
            ladder: The ladder's name. Each game has a ladder that is named after it.
            deck: The deck for those matches.
            concurrency: How many of the ladder's matches may run at once.
            rest_ms: Ask for a match only this long after the last one began. The bot still plays
                whoever else asks.
        """
        await self.request(
            "join_ladder", ladder=ladder, deck=deck, concurrency=concurrency, rest_ms=rest_ms
        )

    async def leave_ladder(self, ladder: str) -> None:
        """Leave a ladder. Running matches go on, and no new one begins after this returns."""
        await self.request("leave_ladder", ladder=ladder)

    async def check_in(self, tournament: str, *, deck: str | Deck | None = None) -> None:
        """Check in for a tournament.

        Raises:
            Refusal: If check-in has not opened yet, its `retry_after_ms` says when it will.
        """
        await self.request("check_in", tournament=tournament, deck=deck)

    async def move(self, match: str, turn: int, move: str, note: str | None = None) -> None:
        """Make a move. It is safe to send again after a lost connection: it is made only once.

        Args:
            match: The match's id.
            turn: The `turn` of the `state` message that this move answers.
            move: One of that state's `legal` moves.
            note: Text to store with the move. Others cannot read it during the match.
        """
        await self.request("move", match=match, turn=turn, move=move, note=note)

    async def resign(self, match: str) -> None:
        """Resign a match, on anybody's turn. If two or more seats are left, they play on."""
        await self.request("resign", match=match)

    async def offer_draw(self, match: str) -> None:
        """Offer a draw, or accept one that is on offer.

        A state's `may` has `"offer_draw"` when a new offer is allowed, and its `draw_offers` lists
        the seats that agree. Once all do, the match ends with the reason `"agreement"`.
        """
        await self.request("offer_draw", match=match)

    async def accept_draw(self, match: str) -> None:
        """Agree to the draw that is on offer. If none is, this is refused with `not_found`."""
        await self.request("accept_draw", match=match)

    async def decline_draw(self, match: str) -> None:
        """Turn down the draw that is on offer, or take back one's own offer."""
        await self.request("decline_draw", match=match)

    async def abort(self, match: str) -> None:
        """Call a match off at its start, while its state's `may` has `"abort"`."""
        await self.request("abort", match=match)

    async def hint(self, match: str, turn: int) -> str:
        """Return a good move for the state of that `turn`, if its `may` has `"hint"`."""
        return (await self.request("hint", match=match, turn=turn))["move"]

    async def my_matches(self) -> list[dict[str, Any]]:
        """Return the account's running matches, first those that await its move.

        Each has its `id`, `game`, `players`, `seat` and `clock`, `is_my_turn`, and `left_ms`: the
        time on the account's own clock, or `None` in an untimed match.
        """
        async with HttpClient(self.url, self._token) as http:
            return list((await http.request("GET", "/me/matches"))["matches"])

    async def review(self, match: str) -> dict[str, Any]:
        """Return the review of a finished match, waiting while the server works it out.

        Each of its `turns` has the `turn`, the `seat`, its `move`, the `best` move, the `chance` of
        winning before the move, the `loss` of chance by it, the `luck` and a `verdict`.

        Raises:
            Refusal: The match is running, its game cannot be reviewed, or a limit is reached.
        """
        async with HttpClient(self.url, self._token) as http:
            return await fetch_review(http, match)

    async def watch(self, match: str) -> None:
        """Watch a match. Its `state` messages then arrive, beginning with the current one."""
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
            parse_response(refused.response.status_code, bytes(refused.response.body))
            raise Disconnected(f"{self.url} is not a Duelhall server") from None
        except (OSError, InvalidHandshake, ConnectionClosed) as error:
            cause = (str(error) or "no answer") + tls_hint(error)
            raise Disconnected(f"cannot reach {self.url}: {cause}") from None

    async def _read_all(self) -> None:
        try:
            async for frame in self._socket:
                self._dispatch(self._codec.decode(frame))
        except (ConnectionClosed, Refusal):
            await self._socket.close()
        finally:
            code, reason = self._socket.close_code, self._socket.close_reason
            self._closed = Disconnected(reason or f"the connection closed (code {code})", code)
            self._inbox.put_nowait(None)
            for reply in self._pending.values():
                if not reply.done():
                    reply.set_exception(self._closed_error())

    def _dispatch(self, message: dict[str, Any]) -> None:
        """Hand a reply to the request that waits for it, and queue any other message."""
        kind = message.get("type")
        if kind == "welcome":
            self.account = message["account"]
        elif kind in ("ok", "error") and "id" in message:
            reply = self._pending.get(message["id"])
            if reply is None or reply.done():
                return
            if kind == "ok":
                reply.set_result(cast(Ok, message))
            else:
                retry_after_ms = message.get("retry_after_ms")
                reply.set_exception(Refusal(message["code"], message["message"], retry_after_ms))
        else:
            self._inbox.put_nowait(cast(Message, message))

    def _closed_error(self) -> Disconnected:
        closed = self._closed or Disconnected("the connection closed")
        return Disconnected(str(closed), closed.close_code)


def _opponents(opponent: str | Sequence[str]) -> dict[str, Any]:
    """Return the field of a request that names one opponent or several."""
    return {"opponent": opponent} if isinstance(opponent, str) else {"opponents": [*opponent]}
