"""The routes for operators."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from duelhall_server.accounts import operator_log
from duelhall_server.admin.context import AtDesk, operators_only
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.api.paging import Paging
from duelhall_server.api.routes.admin import (
    accounts,
    ladders,
    match_search,
    matches,
    pools,
    rosters,
    tournaments,
)

router = APIRouter(
    prefix="/admin", tags=["admin"], dependencies=[Depends(operators_only), *LEADER_ONLY]
)
for routes in (accounts, ladders, match_search, matches, pools, rosters, tournaments):
    router.include_router(routes.router)


@router.get("/actions")
async def list_actions(desk: AtDesk, paging: Annotated[Paging, Query()]) -> operator_log.Actions:
    """What operators have done, newest first."""
    return await desk.application.database.read(operator_log.page, paging.limit, paging.before)
