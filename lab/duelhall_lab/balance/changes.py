"""The designer's loop: what differs between two runs, and what to try next."""

from collections.abc import Callable
from typing import NamedTuple

from duelhall_games import Game, Json
from duelhall_lab.balance import findings
from duelhall_lab.balance.selfplay import Balance
from duelhall_lab.work.rates import significant
from duelhall_protocol import DuelhallError

# From more cells to fewer.
_NARROWER = {"ring": "plus", "plus": "row", "cross": "rising"}


class Proposal(NamedTuple):
    card: str
    verdict: str
    change: Json
    """Empty if the lab knows of nothing to turn."""


def compare(before: Balance, after: Balance) -> Json:
    """Cards whose rates differ by more than chance come first, the surest at the top."""
    if before.rules["game"] != after.rules["game"]:
        raise DuelhallError("these two runs are of different games")
    old, new = (
        {
            card["id"]: (card, work.tallies[0].rate(place, place))
            for place, card in enumerate(work.rules["cards"])
        }
        for work in (before, after)
    )
    shared = [card for card in new if card in old]
    zs = [new[card][1].z_against(old[card][1]) for card in shared]
    rows = [
        {
            "id": card,
            "before": old[card][1].value,
            "after": new[card][1].value,
            "change": new[card][1].value - old[card][1].value,
            "z": z,
            "significant": is_significant,
            "edit": edit_text(old[card][0], new[card][0]),
        }
        for card, z, is_significant in zip(shared, zs, significant(zs), strict=True)
    ]
    return {
        "cards": sorted(rows, key=lambda row: -abs(row["z"])),
        "added": {card: rate.value for card, (_, rate) in new.items() if card not in old},
        "removed": {card: rate.value for card, (_, rate) in old.items() if card not in new},
        "before": _whole(before),
        "after": _whole(after),
    }


def edit_text(old: Json, new: Json) -> str:
    return ", ".join(
        f"{name} {old[name]} -> {value}" for name, value in new.items() if value != old[name]
    )


def _whole(work: Balance) -> Json:
    tally = work.tallies[0]
    rates = tally.rates().diagonal()
    return {
        "games": tally.played,
        "first_player": tally.first_player.value,
        "first_player_interval": tally.first_player.interval,
        "mean_length": tally.mean_length,
        "endings": {
            reason: count / tally.played for reason, count in sorted(tally.endings.items())
        },
        "lowest": float(rates.min()),
        "highest": float(rates.max()),
        "spread": float(rates.std()),
    }


def propose(game: Game, work: Balance, count: int) -> tuple[Game, list[Proposal]]:
    """One small step for each of the `count` outliers that lie furthest out and can take one."""
    if game.id not in _STEPS:
        raise DuelhallError(f"the lab does not know how to change {game.title}'s cards")
    tally, cards = work.tallies[0], [dict(card) for card in game.rules["cards"]]
    typical, proposals = findings.typical_rate(tally), list[Proposal]()
    judged = zip(cards, findings.standings(tally), strict=True)
    for card, (_, _, verdict) in sorted(
        judged, key=lambda each: -abs(each[1].rate.value - typical)
    ):
        if verdict and sum(bool(proposal.change) for proposal in proposals) < count:
            change = _STEPS[game.id](card, verdict == "strong")
            proposals.append(Proposal(card["id"], verdict, change))
            card.update(change)
    return game.with_cards(cards), proposals


def _token_battle_step(card: Json, is_strong: bool) -> Json:
    # A traitor pays the opponent.
    value = card["value"] + (-1 if is_strong != (card["kind"] == "traitor") else 1)
    if value >= 1:
        return {"value": value}
    return {"area": _NARROWER[card["area"]]} if is_strong and card["area"] in _NARROWER else {}


def _arcomage_step(card: Json, is_strong: bool) -> Json:
    step = max(2, round(card["cost"] / 3))
    cost = max(0, card["cost"] + (step if is_strong else -step))
    return {"cost": cost} if cost != card["cost"] else {}


_STEPS: dict[str, Callable[[Json, bool], Json]] = {
    "token-battle": _token_battle_step,
    "arcomage": _arcomage_step,
}
