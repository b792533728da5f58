"""Proposes small changes to the cards that a run found too strong or too weak."""

from typing import NamedTuple

from duelhall_games import Game, Json
from duelhall_lab.balance import findings
from duelhall_lab.balance.tally import Tally
from duelhall_protocol import DuelhallError

_SMALLER_AREA = {"ring": "plus", "plus": "row", "cross": "rising"}


class Proposal(NamedTuple):
    card: str
    verdict: str
    change: Json
    """The card's new fields. It is empty if the lab knows of no change to make."""


def propose_changes(game: Game, tally: Tally, count: int) -> tuple[Game, list[Proposal]]:
    """Change the `count` furthest outliers that can be changed. Return that game, and the list."""
    if game.id not in _ADJUSTERS:
        raise DuelhallError(f"the lab does not know how to change {game.title}'s cards")
    cards, proposals = [dict(card) for card in game.rules["cards"]], list[Proposal]()
    typical = findings.typical_rate(tally)
    judged = zip(cards, findings.standings(tally), strict=True)
    for card, standing in sorted(judged, key=lambda each: -abs(each[1].rate.value - typical)):
        if standing.verdict and sum(bool(proposal.change) for proposal in proposals) < count:
            change = _ADJUSTERS[game.id](card, standing.verdict == "strong")
            proposals.append(Proposal(card["id"], standing.verdict, change))
            card.update(change)
    return game.with_cards(cards), proposals


def _adjust_token_battle_card(card: Json, is_strong: bool) -> Json:
    # A traitor pays the opponent, so a higher value makes it weaker.
    value = card["value"] + (-1 if is_strong != (card["kind"] == "traitor") else 1)
    if value >= 1:
        return {"value": value}
    area = _SMALLER_AREA.get(card["area"])
    return {"area": area} if is_strong and area else {}


def _adjust_arcomage_card(card: Json, is_strong: bool) -> Json:
    step = max(2, round(card["cost"] / 3))
    cost = max(0, card["cost"] + (step if is_strong else -step))
    return {"cost": cost} if cost != card["cost"] else {}


_ADJUSTERS = {"token-battle": _adjust_token_battle_card, "arcomage": _adjust_arcomage_card}
