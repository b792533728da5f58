"""Sums up a run of `lab tune`, as `--json` prints it and as its report shows it."""

from duelhall_games import Json
from duelhall_lab.balance.comparison import describe_edit
from duelhall_lab.stats.rates import Rate, significant
from duelhall_lab.tune.counts import Counts
from duelhall_lab.tune.families import TunablePool
from duelhall_lab.tune.planner import Band
from duelhall_lab.tune.state import TuneState, since_last_change


def summarise(pool: TunablePool, state: TuneState, band: Band) -> Json:
    """Describe the run up to its last whole round, of which it must have one."""
    first, last = state.whole_rounds[0], state.whole_rounds[-1]
    strong, duel = state.second_opinion, Rate(sum(state.duel_points), len(state.duel_points))
    after = since_last_change(state.whole_rounds)
    verdicts = _verdicts(pool, strong, band)
    cards = [
        {
            "id": old["id"],
            "name": old.get("name", old["id"]),
            "family": pool.ids[pool.families[pool.family_of[card]].cards[0]],
            "edit": describe_edit(pool.game.card_numbers, old, new),
            "before": _figure(first.counts.rate(card)),
            "after": _figure(after.rate(card)),
            "in_band": band.holds(after.rate(card)),
            "reason": state.reasons.get(card, ""),
            "strong_bot": _figure(strong.rate(card)),
            "strong_bot_verdict": verdicts[pool.family_of[card]],
        }
        for card, (old, new) in enumerate(
            zip(pool.cards(first.settings), pool.cards(last.settings), strict=True)
        )
    ]
    return {
        "ending": state.ending or "unfinished",
        "band": band,
        # The first round is a check, and every check is as long.
        "checks": sum(each.counts.games == first.counts.games for each in state.whole_rounds),
        "before": _overview(first.counts, band),
        "after": _overview(after, band),
        "cards": cards,
        "rounds": _rounds(pool, state, band),
        "strong_bot": {"name": state.strong_bot, "games": strong.games, "score": _figure(duel)},
    }


def _rounds(pool: TunablePool, state: TuneState, band: Band) -> list[Json]:
    """Describe each round, with the edits that were made just before it."""
    rounds, before = [], pool.cards(pool.start)
    for settings, counts in state.whole_rounds:
        cards = pool.cards(settings)
        edits = {
            old["id"]: describe_edit(pool.game.card_numbers, old, new)
            for old, new in zip(before, cards, strict=True)
        }
        edited = {card: edit for card, edit in edits.items() if edit}
        rounds.append({**_overview(counts, band), "edits": edited})
        before = cards
    return rounds


def _overview(counts: Counts, band: Band) -> Json:
    rates = counts.rates()
    return {
        "games": counts.games,
        "lowest": min(rate.value for rate in rates),
        "highest": max(rate.value for rate in rates),
        "outside": sum(not band.holds(rate) for rate in rates),
        "first_player": _figure(Rate(counts.first_points, counts.games)),
        "mean_length": counts.moves / counts.games,
    }


def _verdicts(pool: TunablePool, counts: Counts, band: Band) -> list[str]:
    """Say for each family whether it is surely above the band (`strong`) or below it (`weak`)."""
    rates = [
        Rate(float(counts.points[family.cards].sum()), int(counts.held[family.cards].sum()))
        for family in pool.families
    ]
    beyond = [max(rate.z_from(band.high), -rate.z_from(band.low), 0) for rate in rates]
    return [
        ("strong" if rate.value > band.high else "weak") if is_sure else ""
        for rate, is_sure in zip(rates, significant(beyond), strict=True)
    ]


def _figure(rate: Rate) -> Json:
    low, high = rate.interval
    return {"games": rate.games, "win_rate": rate.value, "low": low, "high": high}
