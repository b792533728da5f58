"""Handles one socket's requests in order. Only moves in different matches overlap.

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
from functools import partial
from typing import cast

from msgspec import Struct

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
from duelhall_server.matches.permissions import abort_limit_key, limits_aborts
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

_MAX_MOVES_AT_ONCE = 128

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


class _Exchange(Struct, gc=False):
    """What is known of a request that is to be answered. A malformed one may still have an id."""

    id: int | None = None
    request: requests.Request | None = None
    is_charged: bool = False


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
        self._task: asyncio.Task[None] | None = None
        self._moving: set[str] = set()
        """The matches in which a move of this socket is waiting for its commit."""

        self._after_moves: list[Callable[[], None]] = []

    def handle(self, frame: str | bytes | None) -> None:
        """Begin to answer a frame.

        None is a frame without a message, such as a ping. Those count against the limits too.
        """
        if self._connection.closing:
            self._on_ready()
            return
        if frame is None:
            with contextlib.suppress(Refusal):
                self._charge()
                if self._services.limiter.keep_alives.allows(self._key):
                    self._throttle_cost = 0  # Keep-alives must not delay a move.
            self._take_next_frame()
            return
        exchange = _Exchange()
        try:
            request = self._admit(frame, exchange)
        except Exception as error:
            self._finish(exchange, error)
            return
        if not self._moving or self._may_overlap(request):
            self._begin(exchange, request)
        else:
            self._after_moves.append(partial(self._begin, exchange, request))

    async def wait_for_moves(self) -> None:
        """Wait until every move that has begun is answered."""
        if self._moving:
            answered = asyncio.Event()
            self._after_moves.append(answered.set)
            await answered.wait()

    def cancel(self) -> None:
        """Give up on the request that is being answered, because the server cannot wait for it."""
        if self._task:
            self._task.cancel()

    def _admit(self, frame: str | bytes, exchange: _Exchange) -> requests.Request:
        """Decode a request, charge for it, and check that this connection may make it."""
        connection = self._connection
        if len(frame) >= _BLOCK_BYTES:
            self._throttle_cost += len(frame) // _BLOCK_BYTES * _THROTTLE_COST_PER_BLOCK
        message = connection.codec.decode(frame)
        exchange.id = requests.request_id(message)
        request = exchange.request = requests.read_request(message)
        # An accepted move is free: the game itself bounds those, and fast bots make many.
        if not isinstance(request, requests.Move):
            exchange.is_charged = True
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

    def _may_overlap(self, request: requests.Request) -> bool:
        """Return whether a request may begin before this socket's earlier moves are answered."""
        return (
            isinstance(request, requests.Move)
            and request.match not in self._moving
            and len(self._moving) < _MAX_MOVES_AT_ONCE
            # Or one socket could have many matches read from the database at once.
            and self._services.matches.is_in_memory(request.match)
        )

    def _begin(self, exchange: _Exchange, request: requests.Request) -> None:
        if self._connection.closing:  # Its token may have been revoked while the request waited.
            self._on_ready()
        elif isinstance(request, requests.Move):
            self._begin_move(exchange, request)
        else:
            work = report_outcome(self._dispatch(request), partial(self._finish, exchange))
            self._task = asyncio.create_task(work)

    def _begin_move(self, exchange: _Exchange, move: requests.Move) -> None:
        """Hand a move to its match, and go on without waiting for the commit.

        A bot in many matches would otherwise lose time in each while its other moves are stored.
        """
        self._moving.add(move.match)
        on_done = partial(self._end_move, exchange, move.match, time.perf_counter())
        try:
            handler = self._handler_for(move.match)
            handler.move(self._account_id(), move.turn, move.move, move.note, on_done)
        except Exception as error:
            on_done(error)
        self._take_next_frame()

    def _end_move(
        self, exchange: _Exchange, match_id: str, began: float, outcome: bool | Exception
    ) -> None:
        self._moving.discard(match_id)
        if outcome is True:
            self._services.metrics.moves.observe(time.perf_counter() - began)
        elif outcome is False:  # A retry is not free.
            try:
                self._charge()
            except Refusal as limited:
                outcome = limited
        self._answer(exchange, outcome if isinstance(outcome, Exception) else None)
        while self._after_moves and not self._moving:
            self._after_moves.pop(0)()

    def _finish(self, exchange: _Exchange, outcome: Answer | Exception | None) -> None:
        self._task = None
        self._answer(exchange, outcome)
        self._take_next_frame()

    def _take_next_frame(self) -> None:
        """Be ready for the next frame, as soon as the address's throttle allows."""
        cost, self._throttle_cost = self._throttle_cost, 0
        throttle, address = self._services.limiter.throttle, self._connection.address
        if cost and (delay_s := throttle.reserve(address, cost, _MAX_THROTTLE_WAIT_S)):
            asyncio.get_running_loop().call_later(delay_s, self._on_ready)
        else:
            self._on_ready()

    def _answer(self, exchange: _Exchange, outcome: Answer | Exception | None) -> None:
        if isinstance(outcome, Refusal):
            self._refuse(exchange, outcome)
        elif isinstance(outcome, Exception):
            log.error("a request failed", exc_info=outcome)
            message = "the server failed on this; its log has the cause"
            self._send_error(exchange.id, Refusal(Code.INTERNAL, message))
        elif exchange.id is not None:
            try:
                self._connection.send({"type": "ok", "id": exchange.id, **(outcome or {})})
            except Exception as error:  # A game may put anything into a preview, encodable or not.
                self._answer(exchange, error)

    def _refuse(self, exchange: _Exchange, refusal: Refusal) -> None:
        shown = refusal if exchange.is_charged else self._charge_for_refusal(refusal)
        self._send_error(exchange.id, shown)
        if isinstance(exchange.request, requests.Hello) and not self.greeted:
            is_final = refusal.code in (Code.UNAUTHORIZED, Code.FORBIDDEN)
            code = CloseCode.REFUSED if is_final else CloseCode.TRY_LATER
            self._connection.close(code, refusal.code)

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
                if isinstance(request, requests.Abort):
                    self._charge_for_abort(request.match)
                await self._handler_for(request.match).command(account_id, request.type)
            case requests.Hint():
                account = require_account(connection)
                return {
                    "move": await services.hints.hint(
                        account, connection.address, request.match, request.turn
                    )
                }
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

    def _charge_for_abort(self, match_id: str) -> None:
        """Count an abort against its limit, if it has one. Refuses past that."""
        services, account = self._services, self._connection.account
        listing = services.match_router.directory.get(match_id)
        if account and listing and limits_aborts(listing.ladder, listing.challenge):
            services.limiter.rated_aborts.charge(abort_limit_key(account.owner_key))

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

    def _send_error(self, request_id: int | None, refusal: Refusal) -> None:
        self._services.metrics.refusals.labels(refusal.code).inc()
        id_field = {} if request_id is None else {"id": request_id}
        self._connection.send(cast(Error, {"type": "error", **id_field, **refusal.fields()}))
