"""What a route can ask to be given: services, and who is calling."""

from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.types import Scope

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.operators import AdminContext
from duelhall_server.accounts.service import AccountService
from duelhall_server.accounts.token_store import Bearer
from duelhall_server.api import play_access
from duelhall_server.api.admission import address_of, token_of
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.history.match_queries import Reader
from duelhall_server.hosting.runner_tokens import RunnerBearer
from duelhall_server.hosting.runners import RunnerService

T = TypeVar("T")


class Services:
    """The services that routes may ask for, found by their classes."""

    def __init__(self, *services: object) -> None:
        self._by_class = {type(service): service for service in services}

    def __getitem__(self, kind: type[T]) -> T:
        return cast(T, self._by_class[kind])


if TYPE_CHECKING:
    Inject = Annotated[T, ...]
else:

    class Inject:
        """Annotate a route's parameter as `Inject[SomeService]`, and it is given that service."""

        def __class_getitem__(cls, kind: type) -> Any:
            async def provide(request: Request) -> object:
                return request.app.state.services[kind]

            return Annotated[kind, Depends(provide)]


async def _address(request: Request) -> str:
    return address_of(request.scope)


Address = Annotated[str, Depends(_address)]


async def _limit_key(limiter: Inject[Limiter], request: Request) -> str:
    return limiter.key_for(token_of(request.scope), address_of(request.scope))


LimitKey = Annotated[str, Depends(_limit_key)]
"""Whom a request counts against: the caller's account, or a stranger's address."""


async def bearer_of(accounts: AccountService, scope: Scope) -> Bearer | None:
    """Return who holds a request's token, or None if it has none. It is looked up only once."""
    if "bearer" not in scope:
        token = token_of(scope)
        scope["bearer"] = await accounts.authenticate(token) if token else None
    bearer: Bearer | None = scope["bearer"]
    if bearer and bearer.is_runner:
        play_access.check_http_request(scope["method"], scope["path"])
    return bearer


_ShownInOpenApi = Annotated[object, Depends(HTTPBearer(auto_error=False))]


async def _anyone(
    accounts: Inject[AccountService], request: Request, _: _ShownInOpenApi
) -> Bearer | None:
    return await bearer_of(accounts, request.scope)


Anyone = Annotated[Bearer | None, Depends(_anyone)]
"""The caller, or None for a request without a token."""


async def _guest_address(caller: Anyone, address: Address) -> str | None:
    return address if caller and caller.account.guest else None


GuestAddress = Annotated[str | None, Depends(_guest_address)]
"""The caller's address if the caller is a guest, and otherwise None."""


async def _signed_in(caller: Anyone) -> Bearer:
    if caller is None:
        raise Refusal(Code.UNAUTHORIZED, "sign in, and send `Authorization: Bearer TOKEN`")
    return caller


SignedIn = Annotated[Bearer, Depends(_signed_in)]
"""The caller. A request without a token is refused."""


async def require_operator(database: Inject[Database], caller: SignedIn) -> AdminContext:
    if not caller.account.is_operator:
        message = "this is for operators; `duelhall db operator` makes the first"
        raise Refusal(Code.FORBIDDEN, message)
    return AdminContext(database, caller.account)


Admin = Annotated[AdminContext, Depends(require_operator)]
"""The calling operator. Anyone else is refused."""


async def require_runner(
    runners: Inject[RunnerService], request: Request, _: _ShownInOpenApi
) -> RunnerBearer:
    return await runners.authenticate(token_of(request.scope))


AsRunner = Annotated[RunnerBearer, Depends(require_runner)]
"""The runner token that a request has. Any other caller is refused."""


async def _reader(caller: Anyone) -> Reader:
    return Reader(caller.account.id, caller.account.is_operator) if caller else Reader()


AnyReader = Annotated[Reader, Depends(_reader)]
"""The caller as a reader of the history, which decides what they may see of a match."""


async def _charge_slow_query(limiter: Inject[Limiter], key: LimitKey) -> None:
    limiter.slow_queries.charge(key)


SLOW_QUERY = [Depends(_charge_slow_query)]
"""Counts a request against the limit on routes that may read much of the history."""
