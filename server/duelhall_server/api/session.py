"""One socket's requests: each is decoded, carried out and answered before the next."""

import contextlib
import logging
import time
from typing import cast

from duelhall_protocol import CloseCode, Code, Refusal, requests
from duelhall_protocol.messages import Answer, Error, Welcome
from duelhall_server.api.private_access import check_socket_request
from duelhall_server.app.application import Application
from duelhall_server.connections.connection import Connection, require_account
from duelhall_server.tournaments import tournament_store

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


class Session:
    def __init__(self, application: Application, connection: Connection) -> None:
        self._application = application
        self._connection = connection
        self._key = connection.id
        self._turns = 0.0
        self.greeted = False

    async def handle(self, frame: str | bytes | None) -> None:
        """None is a frame that holds no message, such as a ping. Those count too."""
        if frame is None:
            with contextlib.suppress(Refusal):
                self._charge()
                if self._application.limiter.keep_alives.allows(self._key):
                    self._turns = 0  # These must hold up no move.
        else:
            self._turns += len(frame) // _BYTES_A_QUARTER_TURN / 4
            await self._answer(frame)
        if turns := self._turns:
            self._turns = 0
            await self._application.limiter.throttle.wait(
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
        application, connection = self._application, self._connection
        if not self.greeted and not isinstance(request, requests.Hello):
            raise Refusal(Code.UNAUTHORIZED, "the first message must be `hello`")
        check_socket_request(application, connection.account, request)
        account_id = connection.account.id if connection.account else None
        match request:
            case requests.Move():
                began = time.perf_counter()
                self._charge_for_finding(request.match)
                if await application.match_router.move(account_id, request):
                    application.metrics.moves.observe(time.perf_counter() - began)
                else:
                    self._charge()
            case requests.Preview():
                self._charge(len(request.moves) // _PREVIEWS_A_REQUEST)
                self._charge_for_finding(request.match)
                return {"previews": await application.match_router.preview(account_id, request)}
            case requests.Resign():
                self._charge_for_finding(request.match)
                await application.match_router.resign(account_id, request.match)
            case requests.Watch():
                self._charge_for_finding(request.match)
                await application.match_router.watch(connection, request.match)
            case requests.Unwatch():
                application.spectators.unwatch(connection, request.match)
            case requests.Hello():
                await self._greet(request)
                application.privacy.add(connection)
            case requests.CheckIn():
                await application.director.check_in(connection, request)
            case requests.CheckOut():
                account = require_account(connection)
                await application.database.write(
                    tournament_store.check_out, request.tournament, account
                )
            case _:
                return await application.lobby.ask(connection, request)
        return None

    async def _greet(self, hello: requests.Hello) -> None:
        application, connection = self._application, self._connection
        if self.greeted:
            raise Refusal(Code.BAD_MESSAGE, "this connection has already said hello")
        if hello.token is None:
            self.greeted = True
            connection.send(Welcome(type="welcome", account=None))
            return
        revocations = -1
        while (
            revocations != application.accounts.revocations
        ):  # One may come between check and attach.
            revocations = application.accounts.revocations
            account, connection.token_id, _ = await application.accounts.authenticate(hello.token)
        if account.kind == "bot":
            connection.version, connection.games = hello.version or "", hello.games
        connection.is_muted = True  # `welcome` comes first, and all that matters is sent after it.
        try:
            await application.presence.arrive(connection, account)
        finally:
            connection.is_muted = False
        self.greeted = True
        connection.send(Welcome(type="welcome", account=account.to_message()))
        try:
            await application.match_router.bring_back(connection, account.id)
            await application.lobby.remind(connection)
        except Refusal:
            self.greeted = False  # It lacks some of that, and must connect again.
            raise

    def _charge_for_finding(self, match_id: str) -> None:
        if not self._application.matches.is_at_hand(match_id):
            self._charge(_REQUESTS_A_REPLAY)

    def _charge(self, cost: int = 1) -> None:
        limiter = self._application.limiter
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
        self._application.metrics.refusals.labels(refusal.code).inc()
        answered = {} if request_id is None else {"id": request_id}
        self._connection.send(cast(Error, {"type": "error", **answered, **refusal.fields()}))
