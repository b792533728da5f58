"""Finds the connections of an account, on any node."""

import time
from collections.abc import Iterator

from duelhall_protocol import CloseCode, Code, Refusal
from duelhall_protocol.messages import Message
from duelhall_server.connections.connection import Connection, EncodedMessage
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.metrics import Metrics
from duelhall_server.core.multimap import MultiMap


class ConnectionRegistry:
    """The signed-in connections of all nodes, by account."""

    def __init__(self, node: int, limiter: Limiter, metrics: Metrics) -> None:
        self._node = node
        self._limiter = limiter
        self.metrics = metrics.moves
        self._by_account: MultiMap[int, Connection] = MultiMap()
        self._accounts: dict[str, Account] = {}
        self.hosted: set[int] = set()
        """The bots that runners are to play. Only the leader knows these."""

        self.ready_on_runner: set[int] = set()
        """Those of them that are to stay on the runner that they have."""

    def add_local(self, connection: Connection, account: Account) -> None:
        """Check the account's limit, then rank and add a connection to this node."""
        others = self._by_account[account.id]
        if account.kind != "bot":
            self._limiter.account_connections.check(len(others))
        elif not connection.is_runner and any(each.is_runner for each in others):
            raise Refusal(Code.UNAVAILABLE, "a runner is still playing this bot; try again", 1000)
        connection.rank = max([time.time_ns(), *(other.rank + 1 for other in others)])
        self.add(connection, account)

    def add(self, connection: Connection, account: Account) -> None:
        """Add a connection. A bot's new one replaces its old one; a person may have several."""
        connection.account = account
        if account.kind == "bot":
            # Each node closes its own, so of two that arrive at once on two nodes, one stays.
            for old in self.local_for_account(account.id):
                if _precedence(old) < _precedence(connection):
                    old.close(CloseCode.REPLACED, "this bot has connected again from elsewhere")
        self._by_account.add(account.id, connection)
        self._accounts[account.name.lower()] = account

    def remove(self, connection: Connection) -> None:
        if account := connection.account:
            self._by_account.discard(account.id, connection)
            # A guest who has registered may be back under its new name already.
            remaining = self._by_account[account.id]
            if not any(each.account and each.account.name == account.name for each in remaining):
                self._accounts.pop(account.name.lower(), None)

    def for_account(self, account_id: int) -> list[Connection]:
        """Return an account's connections, oldest first."""
        return self._by_account[account_id]

    def local_for_account(self, account_id: int) -> list[Connection]:
        """Return an account's connections to this node."""
        return [each for each in self._by_account[account_id] if each.node == self._node]

    def is_online(self, account_id: int) -> bool:
        return account_id in self._by_account

    def may_start_match(self, connection: Connection) -> bool:
        """Return False while a bot finishes its matches, to be paused or played from elsewhere."""
        assert connection.account
        if connection.is_runner:
            return connection.account.id in self.ready_on_runner
        return connection.account.id not in self.hosted

    def newest_of(self, account_id: int) -> Connection | None:
        return next(reversed(self._by_account[account_id]), None)

    def find_online(self, name: str) -> Account | None:
        return self._accounts.get(name.lower())

    def online_accounts(self) -> Iterator[tuple[Account, Connection]]:
        """Yield each online account with its newest connection, the latest arrival first."""
        for account in reversed(self._accounts.values()):
            yield account, self._by_account[account.id][-1]

    def deliver(self, account_id: int, message: Message) -> None:
        """Send a message to each of an account's connections."""
        self.send_all(self._by_account[account_id], message)

    def send_all(self, connections: list[Connection], message: Message) -> None:
        EncodedMessage(message).send_to(connections, self.metrics)


def _precedence(connection: Connection) -> tuple[bool, int, int]:
    """Return the order in which a bot's connections replace each other. A runner's always wins."""
    return connection.is_runner, connection.rank, connection.node
