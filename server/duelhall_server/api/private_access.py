"""Keeps a private server to its members. Whatever is not listed here is refused to others."""

import re
from dataclasses import dataclass

from starlette.types import ASGIApp, Receive, Scope, Send

from duelhall_protocol import Code, Refusal, requests
from duelhall_server.accounts.privacy import Privacy, is_member
from duelhall_server.accounts.service import AccountService
from duelhall_server.api.admission import token_of
from duelhall_server.api.dependencies import bearer_of
from duelhall_server.api.errors import response_for
from duelhall_server.core.account import Account
from duelhall_server.hosting import runner_tokens
from duelhall_server.matches.directory import MatchDirectory
from duelhall_server.matches.seat_commands import SeatRequest

# `/metrics` has a stricter check of its own, and `/guests` answers with why there are none.
_FOR_ANYONE = re.compile(r"/healthz|/livez|/metrics|/api/v1/(registration|login|accounts|guests)")

# A guest keeps its own account, and what it needs to finish the matches that it is playing.
_FOR_GUESTS = re.compile(
    r"/api/v1/(me(/registration|/export|/deletion|/matches)?|logout|settings"
    r"|games(/[^/]+)?|rules/[^/]+(/guide)?)"
)
_FOR_ITS_PLAYERS = re.compile(r"/api/v1/matches/(?P<match>[^/]+)(/states)?")
_FOR_PLAYERS = requests.Move | requests.Preview | requests.Hint | SeatRequest


@dataclass(frozen=True)
class PrivateAccess:
    """Refuses what a private server does not allow a stranger or a guest."""

    privacy: Privacy
    accounts: AccountService
    directory: MatchDirectory

    def protect(self, app: ASGIApp) -> ASGIApp:
        """Wrap an HTTP application, so that each request is checked before it is routed."""

        async def check_and_call(scope: Scope, receive: Receive, send: Send) -> None:
            responder = app
            try:
                await self._check_http_request(scope)
            except Refusal as refusal:
                responder = response_for(refusal)
            await responder(scope, receive, send)

        return check_and_call

    def check_socket_request(self, account: Account | None, request: requests.Request) -> None:
        if not self.privacy.is_private or is_member(account):
            return
        match request:
            case requests.Hello() | requests.Unwatch():
                return
            case _ if account and isinstance(request, _FOR_PLAYERS):
                return  # The match refuses all but its players.
            case requests.Watch() if account and self._is_playing(account, request.match):
                return
        raise _refusal(account)

    async def _check_http_request(self, scope: Scope) -> None:
        path = scope["path"]  # Decoded, as the router reads it.
        if not self.privacy.is_private or _FOR_ANYONE.fullmatch(path):
            return
        if path.startswith("/api/v1/runners/") and token_of(scope).startswith(runner_tokens.PREFIX):
            return  # Each of these routes checks the token.
        bearer = await bearer_of(self.accounts, scope)
        if bearer is None:
            raise _refusal(None)
        if is_member(bearer.account) or _FOR_GUESTS.fullmatch(path):
            return
        found = _FOR_ITS_PLAYERS.fullmatch(path)
        if not (found and self._is_playing(bearer.account, found["match"])):
            raise _refusal(bearer.account)

    def _is_playing(self, account: Account, match_id: str) -> bool:
        return any(match.id == match_id for match in self.directory.for_account(account.id))


def _refusal(guest: Account | None) -> Refusal:
    if guest:
        message = "this server is private and closed to guests; sign in, or use your invitation"
        return Refusal(Code.FORBIDDEN, message)
    return Refusal(Code.UNAUTHORIZED, "this server is private; sign in to see it")
