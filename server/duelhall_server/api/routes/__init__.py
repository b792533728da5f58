"""The routes under /api/v1. Each parses its request, calls a service and returns the answer.

A route's docstring is published in the OpenAPI document, so it is written for callers.
"""

from fastapi import APIRouter

from duelhall_server.api.routes import (
    accounts,
    admin,
    bots,
    decks,
    games,
    history,
    hosting,
    ladders,
    lobby,
    matches,
    players,
    runners,
    tournaments,
)

router = APIRouter()
for _routes in (
    accounts,
    bots,
    decks,
    games,
    history,
    hosting,
    ladders,
    lobby,
    matches,
    players,
    runners,
    tournaments,
    admin,
):
    router.include_router(_routes.router)
router.include_router(admin.downloads)
