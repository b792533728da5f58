"""How often each victory occurs."""

from collections import Counter

from duelhall_lab.work.ground import Ground, play, seed_for

VICTORIES = ("destruction", "tower", "resources")


def count_victories(ground: Ground, seed: int, numbers: range) -> Counter[str]:
    """Between two `greedy` bots, in each tavern in turn."""
    taverns, reasons = ground.game.option_choices()["tavern"], Counter[str]()
    for number in numbers:
        there = ground._replace(settings=(("tavern", taverns[number % len(taverns)]),))
        reasons[
            play(there, ["greedy"] * 2, [None, None], seed_for(seed, number)).result.reason
        ] += 1
    return reasons


def shares(reasons: Counter[str]) -> dict[str, float]:
    total = sum(reasons[victory] for victory in VICTORIES)
    return {victory: reasons[victory] / max(total, 1) for victory in VICTORIES}
