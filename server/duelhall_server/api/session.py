"""Handles one socket's requests: each is decoded, carried out and answered before the next.

In a move's path this comes after `websocket.py`, which passes each frame to `Session.handle`.
That calls the match's handler in `matches/handler.py` at once. Any other request runs in a task,
and has its case in `_dispatch`, unless it is the lobby's.
"""

import asyncio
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
from duelhall_server.api import play_access
from duelhall_server.api.private_access import PrivateAccess
from duelhall_server.connections.connection import Connection, require_account
from duelhall_server.connections.presence import Presence
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.limits import Slot
from duelhall_server.core.metrics import Metrics
from duelhall_server.core.outcomes import report_outcome
from duelhall_server.core.settings import Settings
from duelhall_server.hosting.sign_ins import BotSignIns
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.matches.handler import MatchHandler
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.router import MatchProxy, MatchRouter
from duelhall_server.matches.seat_commands import SeatRequest
from duelhall_server.matches.spectators import SpectatorBroadcaster
from duelhall_server.reviews.hints import HintService
from duelhall_server.tournaments.director import TournamentDirector

log = logging.getLogger(__name__)

# For the rate limits, in requests. This many previews cost about as much as any other request.
_PREVIEWS_PER_REQUEST = 4
_REPLAY_COST_IN_REQUESTS = 4

# For the address's throttle, in which an HTTP request costs 1 and a move nothing.
_THROTTLE_COST_PER_CHARGE = 0.1
_THROTTLE_COST_PER_REQUEST = 0.4
_THROTTLE_COST_PER_BLOCK = 0.25
_BLOCK_BYTES = 4096

# The wait is short, because this socket's next request may be a move, and the flood may come from
# another client at the same address.
_MAX_THROTTLE_WAIT_S = 0.25

_ANSWERS_TO_CHALLENGES = (requests.Accept, requests.Decline)


@dataclass(frozen=True)
class SessionServices:
    """The services that carry out a socket's requests. All sessions share them."""

    settings: Settings
    limiter: Limiter
    metrics: Metrics
    private_access: PrivateAccess
    privacy: Privacy
    accounts: AccountService
    bot_sign_ins: BotSignIns
    presence: Presence
    matches: MatchRegistry
    match_router: MatchRouter
    spectators: SpectatorBroadcaster
    lobby: Lobby
    director: TournamentDirector
    hints: HintService
    on_close: Callable[[Connection], None]


class Session:
    """The server's side of one socket: checks the limits, and dispatches each request."""

    def __init__(
        self,
        services: SessionServices,
        connection: Connection,
        on_ready: Callable[[], None],
        slot: Slot | None = None,
    ) -> None:
        """`on_ready` is called once for each frame, when the next one may be handled.

        `slot` is the socket's place among the connections of its address.
        """
        self._services = services
        self._connection = connection
        self._on_ready = on_ready
        self._slot = slot
        self._key = connection.id
        self._throttle_cost = 0.0
        self.greeted = False
        # Of the request that is being answered:
        self._request_id: int | None = None
        self._request: requests.Request | None = None
        self._is_charged = False
        self._began = 0.0
        self._task: asyncio.Task[None] | None = None

    def handle(self, frame: str | bytes | None) -> None:
        """Begin to answer a frame.

        None is a frame without a message, such as a ping. Those count against the limits too.
        """
        if self._connection.closing:
            self._on_ready()
            return
        self._request_id, self._is_charged = None, False
        if frame is None:
            with contextlib.suppress(Refusal):
                self._charge()
                if self._services.limiter.keep_alives.allows(self._key):
                    self._throttle_cost = 0  # Keep-alives must not delay a move.
            self._finish(None)
            return
        try:
            request = self._admit(frame)
            if isinstance(request, requests.Move):
                self._began = time.perf_counter()
                self._handler_for(request.match).move(
                    self._account_id(), request.turn, request.move, request.note, self._finish_move
                )
            else:
                work = report_outcome(self._dispatch(request), self._finish)
                self._task = asyncio.create_task(work)
        except Exception as error:
            self._finish(error)

    def cancel(self) -> None:
        """Give up on the request that is being answered, because the server cannot wait for it."""
        if self._task:
            self._task.cancel()

    def _admit(self, frame: str | bytes) -> requests.Request:
        """Decode a request, charge for it, and check that this connection may make it."""
        connection = self._connection
        if len(frame) >= _BLOCK_BYTES:
            self._throttle_cost += len(frame) // _BLOCK_BYTES * _THROTTLE_COST_PER_BLOCK
        message = connection.codec.decode(frame)
        self._request_id = requests.request_id(message)
        request = self._request = requests.read_request(message)
        # An accepted move is free: the game itself bounds those, and fast bots make many.
        if not isinstance(request, requests.Move):
            self._is_charged = True
            if connection.free_answers and isinstance(request, _ANSWERS_TO_CHALLENGES):
                # Its challenger has paid. Otherwise others could use up this socket's limits.
                connection.free_answers -= 1
            else:
                self._charge()
                self._throttle_cost += _THROTTLE_COST_PER_REQUEST
        if not self.greeted and not isinstance(request, requests.Hello):
            raise Refusal(Code.UNAUTHORIZED, "the first message must be `hello`")
        self._services.private_access.check_socket_request(connection.account, request)
        if connection.is_runner:
            play_access.check_socket_request(request)
        return request

    def _finish_move(self, outcome: bool | Exception) -> None:
        if outcome is True:
            self._services.metrics.moves.observe(time.perf_counter() - self._began)
        elif outcome is False:  # A retry is not free.
            try:
                self._charge()
            except Refusal as limited:
                outcome = limited
        self._finish(outcome if isinstance(outcome, Exception) else None)

    def _finish(self, outcome: Answer | Exception | None) -> None:
        """Send the answer, and be ready for the next frame once the address's throttle allows."""
        if isinstance(outcome, Exception):
            self._refuse(outcome)
        elif self._request_id is not None:
            self._connection.send({"type": "ok", "id": self._request_id, **(outcome or {})})
        self._request = self._task = None
        cost, self._throttle_cost = self._throttle_cost, 0
        throttle, address = self._services.limiter.throttle, self._connection.address
        if cost and (delay_s := throttle.reserve(address, cost, _MAX_THROTTLE_WAIT_S)):
            asyncio.get_running_loop().call_later(delay_s, self._on_ready)
        else:
            self._on_ready()

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, Refusal):
            log.error("a request failed", exc_info=error)
            message = "the server failed on this; its log has the cause"
            self._send_error(Refusal(Code.INTERNAL, message))
            return
        self._send_error(error if self._is_charged else self._charge_for_refusal(error))
        if isinstance(self._request, requests.Hello) and not self.greeted:
            is_final = error.code in (Code.UNAUTHORIZED, Code.FORBIDDEN)
            code = CloseCode.REFUSED if is_final else CloseCode.TRY_LATER
            self._connection.close(code, error.code)

    def _account_id(self) -> int | None:
        account = self._connection.account
        return account.id if account else None

    async def _dispatch(self, request: requests.Request) -> Answer | None:
        """Carry out a request other than a move, and return any further fields of its `ok`."""
        services, connection, account_id = self._services, self._connection, self._account_id()
        match request:
            case requests.Preview():
                self._charge(len(request.moves) // _PREVIEWS_PER_REQUEST)
                handler = self._handler_for(request.match)
                return {"previews": await handler.preview(account_id, request.turn, request.moves)}
            case _ if isinstance(request, SeatRequest):
                await self._handler_for(request.match).command(account_id, request.type)
            case requests.Hint():
                account = require_account(connection)
                return {"move": await services.hints.hint(account, request.match, request.turn)}
            case requests.Watch():
                self._charge_for_replay(request.match)
                await services.match_router.watch(connection, request.match)
            case requests.Unwatch():
                services.spectators.unwatch(connection, request.match)
            case requests.Hello():
                await self._hello(request)
                services.privacy.add(connection)
            case requests.CheckIn():
                await services.director.check_in(connection, request)
            case requests.CheckOut():
                await services.director.check_out(connection, request.tournament)
            case _:
                assert not isinstance(request, requests.Move), "`handle` takes those"
                return await services.lobby.handle_request(connection, request)
        return None

    async def _hello(self, hello: requests.Hello) -> None:
        """Sign the connection in, and send it `welcome`, its matches and its open challenges."""
        services, connection = self._services, self._connection
        if self.greeted:
            raise Refusal(Code.BAD_MESSAGE, "this connection has already said hello")
        if hello.token is None:
            self.greeted = True
            connection.send(Welcome(type="welcome", account=None))
            return
        revocations = -1
        # Check again if a token was revoked meanwhile, as that would have missed this connection.
        while revocations != services.accounts.revocations:
            revocations = services.accounts.revocations
            bearer = await services.accounts.authenticate(hello.token)
            account, connection.token_id = bearer.account, bearer.token_id
            if account.kind == "bot":
                connection.version = await services.bot_sign_ins.admit(bearer, hello.version)
                connection.games, connection.machine = hello.games, hello.machine
        if bearer.is_runner:
            # A runner has hundreds of bots at one address, so each is limited by itself.
            connection.is_runner, connection.address = True, bearer.limit_key
            if self._slot:
                self._slot.move_to(bearer.limit_key)
        # `welcome` must come first. Whatever is dropped before it is sent again after it.
        connection.is_muted = True
        try:
            await services.presence.add_local(connection, account)
        finally:
            connection.is_muted = False
        self.greeted = True
        connection.send(Welcome(type="welcome", account=account.to_message()))
        try:
            await services.match_router.send_running_states(connection, account.id)
            await services.lobby.send_pending_offers(connection)
        except Refusal:
            self.greeted = False  # The client has missed something, and must connect again.
            raise

    def _handler_for(self, match_id: str) -> MatchHandler | MatchProxy:
        """Return the match's handler if it runs on this node, and otherwise a stand-in."""
        if handler := self._services.matches.running(match_id):
            return handler
        self._charge_for_replay(match_id)
        return MatchProxy(self._services.match_router, match_id)

    def _charge_for_replay(self, match_id: str) -> None:
        """Charge extra for a match that must be read from the database and replayed."""
        if not self._services.matches.is_in_memory(match_id):
            self._charge(_REPLAY_COST_IN_REQUESTS)

    def _charge(self, cost: int = 1) -> None:
        """Count requests against the rate limits. Refuses past them, and disconnects an abuser."""
        limiter = self._services.limiter
        self._throttle_cost += cost * _THROTTLE_COST_PER_CHARGE
        try:
            limiter.requests.charge(self._key, cost)
            limiter.address_requests.charge(self._connection.address, cost)
        except Refusal:
            if not limiter.abuse.allows(self._key):
                self._connection.close(CloseCode.REFUSED, "too many requests past the rate limit")
            raise

    def _charge_for_refusal(self, refusal: Refusal) -> Refusal:
        """Charge for a refused request. Return `refusal`, or the rate limit's if that is hit."""
        try:
            self._charge()
        except Refusal as limited:
            return limited
        return refusal

    def _send_error(self, refusal: Refusal) -> None:
        self._services.metrics.refusals.labels(refusal.code).inc()
        id_field = {} if self._request_id is None else {"id": self._request_id}
        self._connection.send(cast(Error, {"type": "error", **id_field, **refusal.fields()}))
