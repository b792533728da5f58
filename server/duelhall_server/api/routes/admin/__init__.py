"""The routes for operators. All but those of `downloads` run on the leader."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from duelhall_server.accounts.operator_log import Actions
from duelhall_server.admin.accounts import AccountAdmin
from duelhall_server.api.dependencies import Inject, require_operator
from duelhall_server.api.leader_proxy import LEADER_ONLY
from duelhall_server.api.paging import Paging
from duelhall_server.api.routes.admin import (
    accounts,
    hosting,
    ladders,
    matches,
    pools,
    rosters,
    tournaments,
)

router = APIRouter(
    prefix="/admin", tags=["admin"], dependencies=[Depends(require_operator), *LEADER_ONLY]
)
for _routes in (accounts, hosting, ladders, matches, pools, rosters, tournaments):
    router.include_router(_routes.router)

downloads = APIRouter(prefix="/admin", tags=["admin"], dependencies=[Depends(require_operator)])
downloads.include_router(hosting.downloads)


@router.get("/actions")
async def list_actions(
    paging: Annotated[Paging, Query()], service: Inject[AccountAdmin]
) -> Actions:
    """List what operators have done, newest first."""
    return await service.list_actions(paging.limit, paging.before)
