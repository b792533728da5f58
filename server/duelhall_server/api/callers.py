"""What a route can ask to be given: the hall, and who is calling."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from duelhall_protocol import Code, Refusal
from duelhall_server.api.guard import address_of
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
_Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _anyone(hall: TheHall, credentials: _Credentials) -> Bearer | None:
    return await hall.accounts.authenticate(credentials.credentials) if credentials else None


Anyone = Annotated[Bearer | None, Depends(_anyone)]


async def _signed_in(caller: Anyone) -> Bearer:
    if caller is None:
        raise Refusal(Code.UNAUTHORIZED, "sign in, and send `Authorization: Bearer TOKEN`")
    return caller


SignedIn = Annotated[Bearer, Depends(_signed_in)]


async def _reader(caller: Anyone) -> Reader:
    return Reader(caller.account.id, caller.account.is_operator) if caller else Reader()


AnyReader = Annotated[Reader, Depends(_reader)]


async def _charge_study(hall: TheHall, address: Address) -> None:
    hall.limiter.studies.charge(address)


IS_A_STUDY = [Depends(_charge_study)]
"""For a route that may read much of the history."""
