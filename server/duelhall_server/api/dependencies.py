"""What a route can ask to be given: the hall, and who is calling."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.types import Scope

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.token_store import Bearer
from duelhall_server.api.admission import address_of, token_of
from duelhall_server.app.application import Application
from duelhall_server.history.match_queries import Reader


async def _application(request: Request) -> Application:
    application: Application = request.app.state.application
    return application


async def _address(request: Request) -> str:
    return address_of(request.scope)


TheHall = Annotated[Application, Depends(_application)]
Address = Annotated[str, Depends(_address)]


async def _limit_key(application: TheHall, request: Request) -> str:
    return application.limiter.key_for(token_of(request.scope), address_of(request.scope))


LimitKey = Annotated[str, Depends(_limit_key)]
"""Whom a request counts against: the caller's account, or a stranger's address."""


async def bearer_of(application: Application, scope: Scope) -> Bearer | None:
    """Who holds a request's token, or None if it has none. It is looked up once for a request."""
    if "bearer" not in scope:
        token = token_of(scope)
        scope["bearer"] = await application.accounts.authenticate(token) if token else None
    bearer: Bearer | None = scope["bearer"]
    return bearer


_InOpenApi = Annotated[object, Depends(HTTPBearer(auto_error=False))]


async def _anyone(application: TheHall, request: Request, _: _InOpenApi) -> Bearer | None:
    return await bearer_of(application, request.scope)


Anyone = Annotated[Bearer | None, Depends(_anyone)]


async def _signed_in(caller: Anyone) -> Bearer:
    if caller is None:
        raise Refusal(Code.UNAUTHORIZED, "sign in, and send `Authorization: Bearer TOKEN`")
    return caller


SignedIn = Annotated[Bearer, Depends(_signed_in)]


async def _reader(caller: Anyone) -> Reader:
    return Reader(caller.account.id, caller.account.is_operator) if caller else Reader()


AnyReader = Annotated[Reader, Depends(_reader)]


async def _charge_study(application: TheHall, key: LimitKey) -> None:
    application.limiter.slow_queries.charge(key)


SLOW_QUERY = [Depends(_charge_study)]
"""For a route that may read much of the history."""
