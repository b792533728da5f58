"""Serves the page, the modules that it shares with the web client, and the game's own board."""

from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from duelhall_games import Game, GameError
from duelhall_lab.analysis.game_files import OpenedGames
from duelhall_lab.analysis.middleware import LocalOnlyMiddleware, error_response
from duelhall_lab.analysis.routes import create_router
from duelhall_protocol import DuelhallError
from duelhall_protocol.validation import explain
from duelhall_web import STATIC, board_folder

_PAGE_FOLDER = Path(__file__).with_name("static")


def create_server(game: Game, opened: OpenedGames) -> uvicorn.Server:
    """Return a server for the page, which begins with the `opened` games."""
    # A search has to notice the shutdown, or it would keep Ctrl-C waiting.
    app = create_app(game, opened, is_stopping=lambda: server.should_exit)
    config = uvicorn.Config(app, lifespan="off", ws="none", log_level="warning", access_log=False)
    server: uvicorn.Server = uvicorn.Server(config)
    return server


def create_app(
    game: Game, opened: OpenedGames, is_stopping: Callable[[], bool] = lambda: False
) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    board = board_folder(game)
    board_url = "/board/board.js" if board else None
    app.include_router(create_router(game, opened, board_url, is_stopping))
    app.add_route("/", lambda _: FileResponse(_PAGE_FOLDER / "index.html"))
    app.mount("/analysis", StaticFiles(directory=_PAGE_FOLDER))
    app.mount("/static", StaticFiles(directory=STATIC))
    if board:
        app.mount("/board", StaticFiles(directory=board))
    for error_type in (GameError, DuelhallError, RequestValidationError):
        app.add_exception_handler(error_type, _bad_request)
    return LocalOnlyMiddleware(app)


def _bad_request(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return error_response(400, explain(first, first["loc"][-1:]))
    return error_response(400, str(error))
