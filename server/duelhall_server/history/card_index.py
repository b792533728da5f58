"""Finds the cards that a search names, and the match from which played cards are indexed."""

from collections import defaultdict

from sqlalchemy import Connection, select

from duelhall_server.db.schema import policies, rules


def find_cards(db: Connection, text: str) -> dict[str, set[str]]:
    """Return the ids of the cards with this id or name, each with the games that have it.

    Case, spaces and punctuation do not count. Every pool that the server has held is searched.
    """
    wanted, found = _fold(text), defaultdict(set)
    for game, document in db.execute(select(rules.c.game, rules.c.document)):
        cards = document.get("cards")
        for card in cards if isinstance(cards, list) else ():
            if not isinstance(card, dict) or "id" not in card:  # A game may list them its own way.
                continue
            if wanted in (_fold(str(card["id"])), _fold(str(card.get("name", card["id"])))):
                found[str(card["id"])].add(game)
    return {text: found[text]} if text in found else dict(found)


def unindexed_through(db: Connection) -> int:
    """Return the finish number of the last match whose cards release 0.1.0 pruned, or 0."""
    return int(db.scalar(select(policies.c.value).filter_by(name="cards_unindexed_through")) or 0)


def _fold(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
