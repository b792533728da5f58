"""Queries on the card pools that operators have loaded. Each names a rules document."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from duelhall_games import Game, Json, Ratios
from duelhall_games.cards.named_pools import SHIPPED, NamedPool
from duelhall_server.db.errors import NameTakenError
from duelhall_server.db.schema import decks, pools
from duelhall_server.rules import rules_store


class StoredPool(NamedTuple):
    game: str
    name: str
    rules_hash: str
    ratios: Json | None
    is_default: bool


def list_all(db: Connection) -> list[StoredPool]:
    return [StoredPool(**row._mapping) for row in db.execute(select(pools).order_by(pools.c.name))]


def save(db: Connection, name: str, game: Game, ratios: Ratios | None, replace: bool) -> None:
    """Store a pool. Without `replace`, refuse if that would lose another's cards or ratios.

    The rules of a replaced pool stay, for the matches that were played with them.
    """
    measured = ratios.model_dump() if ratios else None
    old = db.execute(select(pools).filter_by(game=game.id, name=name)).first()
    is_loss = old and (old.rules_hash != game.rules_hash or old.ratios not in (None, measured))
    if is_loss and not replace:
        raise NameTakenError(
            f"{game.title} already has a pool called {name}, with other cards or ratios; "
            "choose another name, or ask to replace it"
        )
    rules_store.save(db, game.rules_hash, game.rules)
    remove(db, game.id, name)
    db.execute(
        insert(pools).values(StoredPool(game.id, name, game.rules_hash, measured, False)._asdict())
    )


def remove(db: Connection, game_id: str, name: str) -> None:
    db.execute(delete(pools).filter_by(game=game_id, name=name))


def make_default(db: Connection, pool: NamedPool, is_built_in: bool) -> None:
    """Make a pool the default. If no stored pool is, the shipped one is.

    So any other built-in pool is stored first, and a later release leaves its cards as they are.
    """
    name, game, ratios = pool
    if is_built_in and name != SHIPPED:
        save(db, name, game, ratios, replace=True)
    db.execute(update(pools).filter_by(game=game.id).values(is_default=pools.c.name == name))


def count_broken_decks(db: Connection, current: Game, proposed: Game) -> int:
    """Count the saved decks that are legal in `current` and not in `proposed`."""
    if not (current.decks and proposed.decks):
        return 0
    saved = select(decks.c.cards).filter_by(game=current.id).execution_options(yield_per=1000)
    return sum(
        bool(proposed.decks.problems(cards) and not current.decks.problems(cards))
        for cards in db.scalars(saved)
    )
