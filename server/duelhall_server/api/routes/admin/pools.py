"""Routes with which operators load card pools and choose each game's default."""

from fastapi import APIRouter
from pydantic import Base64Bytes, Field

from duelhall_games import Ratios
from duelhall_protocol import Code, Refusal
from duelhall_protocol.code_pages import CodePage
from duelhall_protocol.requests import Label
from duelhall_server.admin.pools import LoadedPool, PoolAdmin, PoolSummary
from duelhall_server.api.dependencies import Admin, Inject
from duelhall_server.api.routes.admin.bodies import AdminBody, Slug

router = APIRouter(prefix="/pools/{game}/{pool}")

Pools = Inject[PoolAdmin]


class NewPool(AdminBody):
    cards: str | None = None
    """CSV, as `duelhall lab cards` prints it."""

    file: Base64Bytes | None = Field(default=None, strict=False)
    """In place of `cards`: a CSV or .xlsx file as it was saved."""

    code_page: CodePage | None = None
    """Of a `file` of text that is not Unicode. By default it is inferred."""

    replace: bool = False
    """Whether it may take the place of another pool of its name. If not, the status is 409."""

    ratios: Ratios | None = Field(default=None, strict=False)
    """The ratios.json of a `lab balance` of these very cards."""


@router.put("")
async def load_pool(
    game: Label, pool: Slug, body: NewPool, admin: Admin, pools: Pools
) -> LoadedPool:
    """Store a pool, which can then be named in a sandbox or an unrated challenge."""
    if (body.cards is None) == (body.file is None):
        raise Refusal(Code.BAD_MESSAGE, "give the pool either as `cards` or as `file`")
    file = body.file or (body.cards or "").encode("utf-8-sig", "replace")
    return await pools.load(
        admin, game, pool, file, code_page=body.code_page, ratios=body.ratios, replace=body.replace
    )


@router.post("/default")
async def make_default(game: Label, pool: Label, admin: Admin, pools: Pools) -> PoolSummary:
    """Use a pool for all new matches. Running and finished ones keep their own cards."""
    return await pools.make_default(admin, game, pool)


@router.delete("", status_code=204)
async def remove_pool(game: Label, pool: Label, admin: Admin, pools: Pools) -> None:
    """Remove a pool. The matches that were played with it still replay."""
    await pools.remove(admin, game, pool)
