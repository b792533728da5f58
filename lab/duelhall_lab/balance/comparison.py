"""Compares two runs of `lab balance`."""

from duelhall_games import Json
from duelhall_games.cards.numbers import CardNumbers
from duelhall_games.registry import game_class
from duelhall_lab.balance.state import BalanceState
from duelhall_lab.balance.tally import Tally
from duelhall_lab.stats.rates import Rate, significant
from duelhall_protocol import DuelhallError


def compare_runs(before: BalanceState, after: BalanceState) -> Json:
    """Return what `lab compare --json` prints. The cards that most surely changed come first."""
    if before.rules["game"] != after.rules["game"]:
        raise DuelhallError("these two runs are of different games")
    (old_cards, old), (new_cards, new) = _cards_and_rates(before), _cards_and_rates(after)
    numbers = game_class(after.rules["game"]).card_numbers
    shared = [card for card in new if card in old]
    z_scores = [new[card].z_against(old[card]) for card in shared]
    rows = [
        {
            "id": card,
            "before": old[card].value,
            "after": new[card].value,
            "change": new[card].value - old[card].value,
            "z": z,
            "significant": is_significant,
            "edit": describe_edit(numbers, old_cards[card], new_cards[card]),
        }
        for card, z, is_significant in zip(shared, z_scores, significant(z_scores), strict=True)
    ]
    return {
        "cards": sorted(rows, key=lambda row: -abs(row["z"])),
        "added": {card: rate.value for card, rate in new.items() if card not in old},
        "removed": {card: rate.value for card, rate in old.items() if card not in new},
        "before": _summary(before.tallies[0]),
        "after": _summary(after.tallies[0]),
    }


def _cards_and_rates(state: BalanceState) -> tuple[dict[str, Json], dict[str, Rate]]:
    cards = {card["id"]: card for card in state.rules["cards"]}
    return cards, {card: state.tallies[0].rate(index, index) for index, card in enumerate(cards)}


def describe_edit(numbers: CardNumbers, old: Json, new: Json) -> str:
    """Say how a card's fields have changed."""
    return ", ".join(
        f"{name} {old.get(name, numbers.blank(old, name))} -> "
        f"{new.get(name, numbers.blank(new, name))}"
        for name in old | new
        if old.get(name) != new.get(name)
    )


def _summary(tally: Tally) -> Json:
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
