"""One socket's requests: each is decoded, carried out and answered before the next."""

import contextlib
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from duelhall_protocol import CloseCode, Code, Refusal, requests
from duelhall_protocol.messages import Answer, Error, Welcome
from duelhall_server.accounts.privacy import Privacy
from duelhall_server.accounts.service import AccountService
from duelhall_server.api.private_access import PrivateAccess
from duelhall_server.connections.connection import Connection
from duelhall_server.connections.presence import Presence
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.metrics import Metrics
from duelhall_server.core.settings import Settings
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.router import MatchRouter
from duelhall_server.matches.spectators import SpectatorBroadcaster
from duelhall_server.tournaments.director import TournamentDirector

log = logging.getLogger(__name__)

# So many previews cost the server about as much as any other request, and count as one.
_PREVIEWS_A_REQUEST = 4
_REQUESTS_A_REPLAY = 4

# In turns of the address's pace, of which an HTTP request takes one. A move takes none.
_TURNS_A_CHARGE = 0.1
_TURNS_A_TASK = 0.4
_BYTES_A_QUARTER_TURN = 4096

# A move may be next on this socket, and the flood a neighbour's at the same address.
_LONGEST_WAIT_SECONDS = 0.25


@dataclass(frozen=True)
class SessionServices:
    """The services that carry out a socket's requests. All sessions share them."""

    settings: Settings
    limiter: Limiter
    metrics: Metrics
    private_access: PrivateAccess
    privacy: Privacy
    accounts: AccountService
    presence: Presence
    matches: MatchRegistry
    match_router: MatchRouter
    spectators: SpectatorBroadcaster
    lobby: Lobby
    director: TournamentDirector
    on_close: Callable[[Connection], None]


class Session:
    def __init__(self, services: SessionServices, connection: Connection) -> None:
        self._services = services
        self._connection = connection
        self._key = connection.id
        self._turns = 0.0
        self.greeted = False

    async def handle(self, frame: str | bytes | None) -> None:
        """None is a frame that holds no message, such as a ping. Those count too."""
        if frame is None:
            with contextlib.suppress(Refusal):
                self._charge()
                if self._services.limiter.keep_alives.allows(self._key):
                    self._turns = 0  # These must hold up no move.
        else:
            self._turns += len(frame) // _BYTES_A_QUARTER_TURN / 4
            await self._answer(frame)
        if turns := self._turns:
            self._turns = 0
            await self._services.limiter.throttle.wait(
                self._connection.address, turns, _LONGEST_WAIT_SECONDS
            )

    async def _answer(self, frame: str | bytes) -> None:
        request_id = request = None
        charged = False
        try:
            message = self._connection.codec.decode(frame)
            request_id = requests.request_id(message)
            request = requests.read_request(message)
            # A move that counts is free: the game itself bounds those, and fast bots make many.
            if not isinstance(request, requests.Move):
                charged = True
                self._charge()
                self._turns += _TURNS_A_TASK
            answer = await self._carry_out(request)
        except Refusal as refusal:
            self._refuse(request_id, refusal if charged else self._charged(refusal))
            if isinstance(request, requests.Hello) and not self.greeted:
                final = refusal.code == Code.UNAUTHORIZED
                code = CloseCode.REFUSED if final else CloseCode.TRY_LATER
                self._connection.close(code, refusal.code)
        except Exception:
            log.exception("a request failed")
            failure = Refusal(Code.INTERNAL, "the server failed on this; its log has the cause")
            self._refuse(request_id, failure)
        else:
            if request_id is not None:
                self._connection.send({"type": "ok", "id": request_id, **(answer or {})})

    async def _carry_out(self, request: requests.Request) -> Answer | None:
        services, connection = self._services, self._connection
        if not self.greeted and not isinstance(request, requests.Hello):
            raise Refusal(Code.UNAUTHORIZED, "the first message must be `hello`")
        services.private_access.check_socket_request(connection.account, request)
        account_id = connection.account.id if connection.account else None
        match request:
            case requests.Move():
                began = time.perf_counter()
                self._charge_for_finding(request.match)
                if await services.match_router.move(account_id, request):
                    services.metrics.moves.observe(time.perf_counter() - began)
                else:
                    self._charge()
            case requests.Preview():
                self._charge(len(request.moves) // _PREVIEWS_A_REQUEST)
                self._charge_for_finding(request.match)
                return {"previews": await services.match_router.preview(account_id, request)}
            case requests.Resign():
                self._charge_for_finding(request.match)
                await services.match_router.resign(account_id, request.match)
            case requests.Watch():
                self._charge_for_finding(request.match)
                await services.match_router.watch(connection, request.match)
            case requests.Unwatch():
                services.spectators.unwatch(connection, request.match)
            case requests.Hello():
                await self._greet(request)
                services.privacy.add(connection)
            case requests.CheckIn():
                await services.director.check_in(connection, request)
            case requests.CheckOut():
                await services.director.check_out(connection, request.tournament)
            case _:
                return await services.lobby.ask(connection, request)
        return None

    async def _greet(self, hello: requests.Hello) -> None:
        services, connection = self._services, self._connection
        if self.greeted:
            raise Refusal(Code.BAD_MESSAGE, "this connection has already said hello")
        if hello.token is None:
            self.greeted = True
            connection.send(Welcome(type="welcome", account=None))
            return
        revocations = -1
        while (
            revocations != services.accounts.revocations
        ):  # One may come between check and attach.
            revocations = services.accounts.revocations
            account, connection.token_id, _ = await services.accounts.authenticate(hello.token)
        if account.kind == "bot":
            connection.version, connection.games = hello.version or "", hello.games
        connection.is_muted = True  # `welcome` comes first, and all that matters is sent after it.
        try:
            await services.presence.arrive(connection, account)
        finally:
            connection.is_muted = False
        self.greeted = True
        connection.send(Welcome(type="welcome", account=account.to_message()))
        try:
            await services.match_router.bring_back(connection, account.id)
            await services.lobby.remind(connection)
        except Refusal:
            self.greeted = False  # It lacks some of that, and must connect again.
            raise

    def _charge_for_finding(self, match_id: str) -> None:
        if not self._services.matches.is_at_hand(match_id):
            self._charge(_REQUESTS_A_REPLAY)

    def _charge(self, cost: int = 1) -> None:
        limiter = self._services.limiter
        self._turns += cost * _TURNS_A_CHARGE
        try:
            limiter.requests.charge(self._key, cost)
            limiter.address_requests.charge(self._connection.address, cost)
        except Refusal:
            if not limiter.abuse.allows(self._key):
                self._connection.close(CloseCode.REFUSED, "too many requests past the rate limit")
            raise

    def _charged(self, refusal: Refusal) -> Refusal:
        """`refusal`, or the rate limit's own if this was one request too many."""
        try:
            self._charge()
        except Refusal as limited:
            return limited
        return refusal

    def _refuse(self, request_id: int | None, refusal: Refusal) -> None:
        self._services.metrics.refusals.labels(refusal.code).inc()
        answered = {} if request_id is None else {"id": request_id}
        self._connection.send(cast(Error, {"type": "error", **answered, **refusal.fields()}))
