"""Closes an account's sockets, on every node, when its tokens or its name change."""

from dataclasses import dataclass

from duelhall_protocol import CloseCode
from duelhall_server.accounts import token_store
from duelhall_server.connections.presence import Presence
from duelhall_server.connections.registry import ConnectionRegistry
from duelhall_server.core.account import Account
from duelhall_server.db.database import Database
from duelhall_server.rpc.peers import Peers, procedure

_REVOKED = "this token has been revoked"


@dataclass(eq=False)
class Disconnector:
    database: Database
    peers: Peers
    presence: Presence
    connections: ConnectionRegistry

    def __post_init__(self) -> None:
        self.revocations = 0
        """Rises with each closing, so that a socket which is signing in can check again."""

        self.peers.register(self._close_local)

    async def close_for_tokens(
        self, account_id: int, token_ids: list[str], reason: str = _REVOKED
    ) -> None:
        """Close the sockets that signed in with these tokens."""
        await self._close([account_id], token_ids, CloseCode.REFUSED, reason)

    async def close_for_accounts(self, accounts: list[Account], reason: str) -> None:
        """Close every socket of accounts that can no longer sign in."""
        await self._close([account.id for account in accounts], None, CloseCode.REFUSED, reason)

    async def force_reconnect(self, account_id: int) -> None:
        """Close an account's sockets so that its clients say hello again, under its new name."""
        await self._close([account_id], None, CloseCode.RESTARTING, "this account has changed")

    async def close_revoked(self) -> None:
        """Check the token of each socket on this node, and close those that no longer work."""
        self.revocations += 1
        tokens = {each: each.token_id for each in self.presence.all() if each.token_id}
        valid = await self.database.read_slow(token_store.filter_valid, list(tokens.values()))
        for connection, token_id in tokens.items():
            if token_id not in valid:
                connection.close(CloseCode.REFUSED, _REVOKED)

    async def _close(
        self, account_ids: list[int], token_ids: list[str] | None, code: int, reason: str
    ) -> None:
        await self.peers.broadcast_and_wait(self._close_local, account_ids, token_ids, code, reason)

    @procedure("accounts.disconnect")
    def _close_local(
        self, accounts: list[int], token_ids: list[str] | None, code: int, why: str
    ) -> None:
        self.revocations += 1
        for account_id in accounts:
            for connection in self.connections.local_for_account(account_id):
                if token_ids is None or connection.token_id in token_ids:
                    connection.close(code, why)
