"""Serves the page, the web client's modules that it shares, and the game's own board."""

import errno
import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from duelhall_games import Game, GameError
from duelhall_lab.analysis.game_files import Opened
from duelhall_lab.analysis.guard import Guard, refusal
from duelhall_lab.analysis.questions import questions
from duelhall_protocol import DuelhallError
from duelhall_protocol.validation import explain
from duelhall_web import STATIC, board_folder

_PAGE = Path(__file__).with_name("static")


def make_app(game: Game, opened: Opened) -> ASGIApp:
    """`opened` is what the page begins with."""
    app = FastAPI(openapi_url=None)
    board = board_folder(game)
    app.include_router(questions(game, opened, "/board/board.js" if board else None))
    app.add_route("/", lambda _: FileResponse(_PAGE / "index.html"))
    app.mount("/analysis", StaticFiles(directory=_PAGE))
    app.mount("/static", StaticFiles(directory=STATIC))
    if board:
        app.mount("/board", StaticFiles(directory=board))
    for kind in (GameError, DuelhallError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    return Guard(app)


def _refuse(_: Request, problem: Exception) -> Response:
    if isinstance(problem, RequestValidationError):
        first = problem.errors()[0]
        return refusal(400, explain(first, first["loc"][-1:]))
    return refusal(400, str(problem))


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as problem:
        if problem.errno == errno.EADDRINUSE:
            raise DuelhallError(f"port {port} is in use; leave --port out for a free one") from None
        raise DuelhallError(f"cannot listen on port {port}: {problem}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A search stops when its asker leaves, and would otherwise keep Ctrl-C waiting.
        for connection in self.server_state.connections:
            connection.transport.close()
        await super().shutdown(sockets)


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Until Ctrl-C."""
    config = uvicorn.Config(app, lifespan="off", ws="none", log_level="warning", access_log=False)
    _Server(config).run([listener])
