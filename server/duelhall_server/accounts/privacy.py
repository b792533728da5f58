"""Tracks whether the server is private, which it is while registration is not open.

A private server shows itself to members only. Guests are not members, as anyone could become one
while it was open. `api/private_access.py` lists what strangers and guests may still do.
"""

import asyncio

from duelhall_protocol import CloseCode
from duelhall_server.accounts import roster_store
from duelhall_server.connections.connection import Connection
from duelhall_server.core.account import Account
from duelhall_server.db.database import Database


def is_member(account: Account | None) -> bool:
    return account is not None and not account.guest


class Privacy:
    def __init__(self, database: Database, public_viewing: bool) -> None:
        self._database = database
        self._public_viewing = public_viewing
        self._reloading = asyncio.Lock()
        self._outsiders: set[Connection] = set()
        self.is_private = not public_viewing

    async def reload(self) -> None:
        """Read the policy. If the server has become private, disconnect everyone but members."""
        async with self._reloading:  # Or an older reading could replace a newer.
            registration = await self._database.read(roster_store.registration)
            was_private = self.is_private
            self.is_private = registration != "open" and not self._public_viewing
        if self.is_private and not was_private:
            # This ends what they watch and wait for. Their clients reconnect.
            for connection in self._outsiders:
                connection.close(CloseCode.RESTARTING, "this server has become private")

    def add(self, connection: Connection) -> None:
        """Record a connection that has said hello."""
        if not is_member(connection.account):
            self._outsiders.add(connection)

    def forget(self, connection: Connection) -> None:
        self._outsiders.discard(connection)
