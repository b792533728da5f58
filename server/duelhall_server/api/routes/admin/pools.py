"""Loading card pools, and choosing each game's default."""

import asyncio
from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import Base64Bytes, Field

from duelhall_games import BadRules, Ratios
from duelhall_games.cards.pool_files import read_pool_file
from duelhall_protocol import Code, Refusal
from duelhall_protocol.code_pages import CodePage
from duelhall_protocol.requests import Label
from duelhall_server.admin.context import AtDesk
from duelhall_server.api.routes.admin.bodies import Order, Title
from duelhall_server.rules import pool_store
from duelhall_server.rules.catalog import SHIPPED, Pool

router = APIRouter(prefix="/pools/{game}/{pool}")

_MOST_POOLS = 50


class NewPool(Order):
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


@dataclass(frozen=True)
class Effect:
    rules: str
    cards: int
    broken_decks: int
    """Saved decks that the default pool until now allows, and this one does not."""


@dataclass(frozen=True)
class Loaded(Effect):
    code_page: str | None
    """That the file was read in, unless it is Unicode, plain ASCII or a workbook."""


@router.put("")
async def load_pool(game: Label, pool: Title, body: NewPool, desk: AtDesk) -> Loaded:
    """Stores a pool, which can then be named in a sandbox or an unrated challenge."""
    if (body.cards is None) == (body.file is None):
        raise Refusal(Code.BAD_MESSAGE, "give the pool either as `cards` or as `file`")
    catalog = desk.application.catalog
    _check_not_in_use(desk, game, pool)
    if len(catalog.pools_of(game).keys() - {pool, SHIPPED}) >= _MOST_POOLS:
        raise Refusal(Code.FORBIDDEN, f"the limit on a game's pools is {_MOST_POOLS}; remove one")
    try:
        cards = body.file or (body.cards or "").encode("utf-8-sig", "replace")
        shipped = catalog.current(game, SHIPPED)
        edited, code_page = await asyncio.to_thread(read_pool_file, shipped, cards, body.code_page)
    except BadRules as problem:
        raise Refusal(Code.BAD_MESSAGE, f"this pool cannot be used: {problem}") from None
    ratios, ids = body.ratios, [card["id"] for card in edited.rules["cards"]]
    if ratios and (ratios.rules, ratios.cards) != (edited.rules_hash, ids):
        raise Refusal(Code.BAD_MESSAGE, "these ratios are of other cards; run `lab balance` again")
    loading = desk.action("load pool", pool, game=game, rules=edited.rules_hash)
    effect = await _effect(desk, Pool(pool, edited, ratios))
    await loading.write(pool_store.save, pool, edited, ratios, body.replace)
    await desk.application.cache_refresher.refresh()
    return Loaded(**vars(effect), code_page=code_page)


@router.post("/default")
async def make_default(game: Label, pool: Label, desk: AtDesk) -> Effect:
    """For all matches that start from now on. Running and finished ones keep their own cards."""
    application = desk.application
    effect = await _effect(desk, application.catalog.pool(game, pool))
    await desk.action("make pool default", pool, game=game).write(
        pool_store.make_default, game, pool
    )
    await application.cache_refresher.refresh()
    return effect


@router.delete("", status_code=204)
async def remove_pool(game: Label, pool: Label, desk: AtDesk) -> None:
    """Its matches still replay."""
    _check_not_in_use(desk, game, desk.application.catalog.pool(game, pool).name)
    await desk.action("remove pool", pool, game=game).write(pool_store.remove, game, pool)
    await desk.application.cache_refresher.refresh()


def _check_not_in_use(desk: AtDesk, game: str, pool: str) -> None:
    if pool in (SHIPPED, desk.application.catalog.pool(game).name):
        raise Refusal(
            Code.FORBIDDEN, f"{pool} is the shipped or the default pool, and stays as it is"
        )


async def _effect(desk: AtDesk, pool: Pool) -> Effect:
    game, application = pool.game, desk.application
    broken = await application.database.read_slow(
        pool_store.broken_decks, application.catalog.current(game.id), game
    )
    return Effect(game.rules_hash, len(game.rules.get("cards", ())), broken)
