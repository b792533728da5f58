"""What a route can ask to be given: the hall, and who is calling."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.types import Scope

from duelhall_protocol import Code, Refusal
from duelhall_server.api.guard import address_of, token_of
from duelhall_server.hall import Hall
from duelhall_server.storage.history import Reader
from duelhall_server.storage.tokens import Bearer


async def _hall(request: Request) -> Hall:
    hall: Hall = request.app.state.hall
    return hall


async def _address(request: Request) -> str:
    return address_of(request.scope)


TheHall = Annotated[Hall, Depends(_hall)]
Address = Annotated[str, Depends(_address)]


async def _limit_key(hall: TheHall, request: Request) -> str:
    return hall.limiter.key_for(token_of(request.scope), address_of(request.scope))


LimitKey = Annotated[str, Depends(_limit_key)]
"""Whom a request counts against: the caller's account, or a stranger's address."""


async def bearer_of(hall: Hall, scope: Scope) -> Bearer | None:
    """Who holds a request's token, or None if it has none. It is looked up once for a request."""
    if "bearer" not in scope:
        token = token_of(scope)
        scope["bearer"] = await hall.accounts.authenticate(token) if token else None
    bearer: Bearer | None = scope["bearer"]
    return bearer


_InOpenApi = Annotated[object, Depends(HTTPBearer(auto_error=False))]


async def _anyone(hall: TheHall, request: Request, _: _InOpenApi) -> Bearer | None:
    return await bearer_of(hall, request.scope)


Anyone = Annotated[Bearer | None, Depends(_anyone)]


async def _signed_in(caller: Anyone) -> Bearer:
    if caller is None:
        raise Refusal(Code.UNAUTHORIZED, "sign in, and send `Authorization: Bearer TOKEN`")
    return caller


SignedIn = Annotated[Bearer, Depends(_signed_in)]


async def _reader(caller: Anyone) -> Reader:
    return Reader(caller.account.id, caller.account.is_operator) if caller else Reader()


AnyReader = Annotated[Reader, Depends(_reader)]


async def _charge_study(hall: TheHall, key: LimitKey) -> None:
    hall.limiter.studies.charge(key)


IS_A_STUDY = [Depends(_charge_study)]
"""For a route that may read much of the history."""
