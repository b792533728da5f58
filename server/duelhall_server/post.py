"""Delivers to an account or to a match's spectators, wherever they are connected."""

from collections.abc import Iterator
from typing import cast

import msgpack

from duelhall_protocol import MSGPACK, CloseCode
from duelhall_protocol.messages import Message
from duelhall_server.accounts.account import Account
from duelhall_server.connection import Connection
from duelhall_server.index import Index
from duelhall_server.limiter import Limiter
from duelhall_server.metrics import Metrics


class Envelope:
    """A message that is encoded once for each codec, however many receive it."""

    def __init__(self, message: Message) -> None:
        # At once, so that one which cannot be sent fails before anything is stored.
        self.frames = {MSGPACK: MSGPACK.encode(message)}

    @property
    def message(self) -> Message:
        """Not kept: a state is some hundred objects, for the collector to walk during a commit."""
        return cast(
            Message, msgpack.unpackb(cast(bytes, self.frames[MSGPACK]), strict_map_key=False)
        )


class Post:
    def __init__(self, limiter: Limiter, metrics: Metrics) -> None:
        self._limiter = limiter
        self._encoded = metrics.encoded
        self._connections: Index[int, Connection] = Index()
        self._accounts: dict[str, Account] = {}
        self._spectators: Index[str, Connection] = Index()
        self._watched: Index[Connection, str] = Index()

    def attach(self, connection: Connection, account: Account) -> None:
        """A bot's new connection replaces its old one; a person may have several."""
        if account.kind == "bot":
            for old in self._connections[account.id]:
                old.close(CloseCode.REPLACED, "this bot has connected again from elsewhere")
        else:
            self._limiter.account_connections.check(len(self._connections[account.id]))
        connection.account = account
        self._connections.add(account.id, connection)
        self._accounts[account.name.lower()] = account

    def detach(self, connection: Connection) -> None:
        for match in self._watched[connection]:
            self.unwatch(connection, match)
        if account := connection.account:
            self._connections.discard(account.id, connection)
            if not self.is_online(account.id):
                self._accounts.pop(account.name.lower(), None)

    def is_online(self, account_id: int) -> bool:
        return account_id in self._connections

    def connection_of(self, account_id: int) -> Connection | None:
        """Its newest."""
        return next(reversed(self._connections[account_id]), None)

    def find_online(self, name: str) -> Account | None:
        return self._accounts.get(name.lower())

    def everyone(self) -> Iterator[tuple[Account, Connection]]:
        """Each account that is online with its newest connection, the latest arrival first."""
        for account in reversed(self._accounts.values()):
            yield account, self._connections[account.id][-1]

    def signed_in(self) -> list[Connection]:
        return [
            each for account in self._accounts.values() for each in self._connections[account.id]
        ]

    def reconnect(self, account: Account) -> None:
        """Has an account's clients say hello again, so that they come back under its new name."""
        for connection in self._connections[account.id]:
            self.detach(connection)
            connection.close(CloseCode.RESTARTING, "this account has changed")

    def deliver(self, account_id: int, message: Message | Envelope) -> None:
        self._send_all(self._connections[account_id], message)

    def sign_out(self, account_id: int, token_ids: list[str]) -> None:
        for connection in self._connections[account_id]:
            if connection.token_id in token_ids:
                connection.close(CloseCode.REFUSED, "this token has been revoked")

    def expel(self, account_id: int, why: str) -> None:
        for connection in self._connections[account_id]:
            connection.close(CloseCode.REFUSED, why)

    def watch(self, connection: Connection, match: str) -> None:
        if match not in (watched := self._watched[connection]):
            self._limiter.watches.check(len(watched))
        self._spectators.add(match, connection)
        self._watched.add(connection, match)

    def unwatch(self, connection: Connection, match: str) -> None:
        self._spectators.discard(match, connection)
        self._watched.discard(connection, match)

    def is_watched(self, match: str) -> bool:
        return match in self._spectators

    def show(self, match: str, message: Message | Envelope) -> None:
        self._send_all(self._spectators[match], message)

    def dismiss_spectators(self, match: str) -> None:
        for connection in self._spectators[match]:
            self.unwatch(connection, match)

    def _send_all(self, connections: list[Connection], message: Message | Envelope) -> None:
        envelope = message if isinstance(message, Envelope) else Envelope(message)
        frames = envelope.frames
        for connection in connections:
            codec = connection.codec
            if codec not in frames:
                frames[codec] = codec.encode(envelope.message)
            connection.send_frame(frames[codec])
        self._encoded.inc(len(frames))
