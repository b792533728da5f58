"""The routes for operators."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from duelhall_server.api.desk import AtDesk, operators_only
from duelhall_server.api.paging import Paging
from duelhall_server.api.relay import AT_THE_HOST
from duelhall_server.api.routes.admin import (
    accounts,
    ladders,
    match_search,
    matches,
    pools,
    rosters,
    tournaments,
)
from duelhall_server.storage import actions

router = APIRouter(
    prefix="/admin", tags=["admin"], dependencies=[Depends(operators_only), *AT_THE_HOST]
)
for routes in (accounts, ladders, match_search, matches, pools, rosters, tournaments):
    router.include_router(routes.router)


@router.get("/actions")
async def list_actions(desk: AtDesk, paging: Annotated[Paging, Query()]) -> actions.Actions:
    """What operators have done, newest first."""
    return await desk.hall.database.read(actions.page, paging.limit, paging.before)
