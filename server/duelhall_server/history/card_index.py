"""Looks cards up for a search of the history, and finds where their index begins."""

from collections import defaultdict

from sqlalchemy import Connection, select

from duelhall_server.db.schema import policies, rules


def cards_called(db: Connection, text: str) -> dict[str, set[str]]:
    """The ids of the cards that have this id or name, each with the games that have it.

    Case, spaces and punctuation do not count. Every pool that the server has held is searched.
    """
    wanted, found = _letters(text), defaultdict(set)
    for game, document in db.execute(select(rules.c.game, rules.c.document)):
        cards = document.get("cards")
        for card in cards if isinstance(cards, list) else ():
            if not isinstance(card, dict) or "id" not in card:  # A game may list them its own way.
                continue
            if wanted in (_letters(str(card["id"])), _letters(str(card.get("name", card["id"])))):
                found[str(card["id"])].add(game)
    return {text: found[text]} if text in found else dict(found)


def unindexed_through(db: Connection) -> int:
    """The `finish` of the last match whose cards release 0.1.0 pruned with its moves, or 0."""
    return int(db.scalar(select(policies.c.value).filter_by(name="cards_unindexed_through")) or 0)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
