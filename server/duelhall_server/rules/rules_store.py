"""Queries on rules documents, which are stored under their hashes and never deleted."""

from sqlalchemy import Connection, insert, select

from duelhall_games import Json
from duelhall_protocol import Code, Refusal
from duelhall_server.db.engine import lock_writes
from duelhall_server.db.schema import rules


def save(db: Connection, rules_hash: str, document: Json) -> None:
    lock_writes(db)  # Two nodes may start a game's first matches at once.
    if not db.scalar(select(rules.c.hash).where(rules.c.hash == rules_hash)):
        db.execute(insert(rules).values(hash=rules_hash, game=document["game"], document=document))


def document(db: Connection, rules_hash: str) -> Json:
    found: Json | None = db.scalar(select(rules.c.document).where(rules.c.hash == rules_hash))
    if found is None:
        raise Refusal(Code.NOT_FOUND, "there is no rules document with that hash")
    return found
