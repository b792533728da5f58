"""Proposes one step of tuning from a run of `lab balance`."""

from duelhall_games import Game
from duelhall_lab.balance.comparison import describe_edit
from duelhall_lab.balance.tally import Tally
from duelhall_lab.tune.counts import Counts
from duelhall_lab.tune.families import TunablePool
from duelhall_lab.tune.model import Round, StrengthModel
from duelhall_lab.tune.planner import Band, Planner


def propose_changes(
    pool: TunablePool, tally: Tally, band: Band, count: int
) -> tuple[Game, list[str]]:
    """Change up to `count` families. Return that game, and a sentence on each card looked at."""
    counts = Counts.of_tally(tally)
    model = StrengthModel(pool, [Round(pool.start, counts)])
    settings, stuck = Planner(pool, model, pool.start, band).plan(count)
    game, remarks = pool.game_with(settings), []
    for card, (old, new) in enumerate(
        zip(pool.cards(pool.start), pool.cards(settings), strict=True)
    ):
        if old != new or card in stuck:
            plan = (
                f"trying {describe_edit(pool.game.card_numbers, old, new)}"
                if old != new
                else stuck[card]
            )
            remarks.append(f"{old['id']} wins {counts.rate(card).value:.1%}: {plan}.")
    return game, remarks
