"""Keeps a private server to its members: every route and socket request not listed here."""

import re

from starlette.types import ASGIApp, Receive, Scope, Send

from duelhall_protocol import Code, Refusal, requests
from duelhall_server.accounts.privacy import is_member
from duelhall_server.api.dependencies import bearer_of
from duelhall_server.api.errors import response_for
from duelhall_server.app.application import Application
from duelhall_server.core.account import Account

# `/metrics` has a stricter check of its own, and `/guests` answers with why there are none.
_FOR_ANYONE = re.compile(r"/healthz|/livez|/metrics|/api/v1/(registration|login|accounts|guests)")

# A guest keeps its own account, and what it needs to finish the matches that it is playing.
_FOR_GUESTS = re.compile(
    r"/api/v1/(me(/registration|/export|/deletion)?|logout|settings|games|rules/[^/]+(/guide)?)"
)
_FOR_ITS_PLAYERS = re.compile(r"/api/v1/matches/(?P<match>[^/]+)(/states)?")


class PrivateAccess:
    """ASGI middleware. It reads the decoded path, as the router does."""

    def __init__(self, app: ASGIApp, application: Application) -> None:
        self._app = app
        self._application = application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if self._application.privacy.is_private and not _FOR_ANYONE.fullmatch(scope["path"]):
            try:
                await self._check(scope)
            except Refusal as refusal:
                app = response_for(refusal)
        await app(scope, receive, send)

    async def _check(self, scope: Scope) -> None:
        bearer = await bearer_of(self._application, scope)
        if bearer is None:
            raise _refusal(None)
        if is_member(bearer.account) or _FOR_GUESTS.fullmatch(scope["path"]):
            return
        found = _FOR_ITS_PLAYERS.fullmatch(scope["path"])
        if not (found and _is_playing(self._application, bearer.account, found["match"])):
            raise _refusal(bearer.account)


def check_socket_request(
    application: Application, account: Account | None, request: requests.Request
) -> None:
    """Refuses what a private server does not allow this account, or a stranger, on a socket."""
    if not application.privacy.is_private or is_member(account):
        return
    match request:
        case requests.Hello() | requests.Unwatch():
            return
        case requests.Move() | requests.Preview() | requests.Resign() if account:
            return  # The match refuses all but its players.
        case requests.Watch() if account and _is_playing(application, account, request.match):
            return
    raise _refusal(account)


def _is_playing(application: Application, account: Account, match_id: str) -> bool:
    return any(listing.id == match_id for listing in application.directory.of(account.id))


def _refusal(guest: Account | None) -> Refusal:
    if guest:
        message = "this server is private and closed to guests; sign in, or use your invitation"
        return Refusal(Code.FORBIDDEN, message)
    return Refusal(Code.UNAUTHORIZED, "this server is private; sign in to see it")
