"""Sends the browser client's files."""

from collections.abc import Iterable

from fastapi import FastAPI
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from duelhall_games import Game
from duelhall_web import HEADERS, STATIC, board_folder

# The page draws each of these itself.
_PAGES = (
    "/",
    "/match/{id}",
    "/invite/{id}",
    "/decks",
    "/ladders",
    "/ladders/{name}",
    "/players/{name}",
    "/history",
    "/bots",
    "/tournaments",
    "/tournaments/{name}",
    "/account",
    "/join",
    "/admin",
    "/admin/{section}",
)


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(HEADERS)
        return response


def serve_pages(app: FastAPI, games: Iterable[Game]) -> None:
    async def page(_: object) -> Response:
        return FileResponse(STATIC / "index.html", headers=HEADERS)

    for path in _PAGES:
        app.add_route(path, page, include_in_schema=False)
    app.mount("/static", _Files(directory=STATIC))
    for game in games:
        if folder := board_folder(game):
            app.mount(f"/boards/{game.id}", _Files(directory=folder))
