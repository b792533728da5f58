"""Tallies of cards, and the findings that are drawn from them."""

import random

import numpy as np
import pytest

from duelhall_games import Result, load_game
from duelhall_lab.balance import findings
from duelhall_lab.balance.state import BalanceState
from duelhall_lab.balance.tally import GameRecord, Tally

TOKEN_BATTLE, ARCOMAGE = load_game("token-battle"), load_game("arcomage")


def game(winner, *cards):
    return GameRecord(cards, Result(winner, "a reason"), 10)


def simulated_tally(strength, games, seed, size=8):
    """Tally invented games of two cards a side. `strength` gives the first side's chance."""
    rng, records = random.Random(seed), []
    for _ in range(games):
        one, other = rng.sample(range(size), 2), rng.sample(range(size), 2)
        records.append(game(int(rng.random() > strength(one, other)), one, other))
    return Tally.of(size, records)


def handicap(**weak):
    return lambda one, other: (
        0.5 + sum(gap * ((int(n[1:]) in other) - (int(n[1:]) in one)) for n, gap in weak.items())
    )


def test_the_worked_moving_averages():
    averages = Tally.of(4, [game(0, [0, 1], [2])]).averages()
    winner, loser, beside, against, absent = (
        averages[cell] for cell in [(0, 0), (2, 2), (0, 1), (2, 4), (3, 3)]
    )
    assert (winner, loser, beside, against, absent) == pytest.approx(
        (0.5005, 0.4995, 0.5005, 0.4995, 0.5)
    )
    assert Tally.of(2, [game(None, [0], [1])]).averages()[0, 0] == pytest.approx(0.5)


def test_tallies_joined_in_order_are_the_game_by_game_average():
    rng = random.Random(1)
    games = [
        game(rng.choice([0, 1, None]), *(rng.sample(range(5), 3) for _ in "ab")) for _ in range(700)
    ]
    expected = np.full((5, 10), 0.5)
    for cards, (winner, _), _ in games:
        for seat in (0, 1):
            cells = np.ix_(cards[seat], [*cards[seat], *(5 + card for card in cards[1 - seat])])
            expected[cells] = expected[cells] * 0.999 + 0.001 * (
                0.5 if winner is None else winner == seat
            )
    joined = (
        Tally.of(5, games[:1])
        .followed_by(Tally.of(5, games[1:300]))
        .followed_by(Tally.of(5, games[300:]))
    )
    assert joined.averages() == pytest.approx(expected) and joined.played == 700


def test_two_bots_tell_a_weak_card_from_a_misused_one():
    clumsy, able = (
        simulated_tally(handicap(c0=0.15, c1=0.15), 6000, 1),
        simulated_tally(handicap(c0=0.15), 6000, 2),
    )
    found = findings.diagnoses(clumsy, able, ["clumsy", "able"])
    assert found[:2] == ["weak with both", "misused by clumsy"]


def test_a_circle_is_found_and_none_is_made_up():
    def circle(one, other):
        beats = [(0, 1), (1, 2), (2, 0)]
        return 0.5 + 0.15 * sum(
            (a in one and b in other) - (a in other and b in one) for a, b in beats
        )

    assert [found.cards for found in findings.circles(simulated_tally(circle, 8000, 3))] == [
        (0, 1, 2)
    ]
    assert findings.circles(simulated_tally(handicap(c0=0.1), 8000, 3)) == []


def test_the_timeline_stays_short():
    state, batch = BalanceState.empty(TOKEN_BATTLE, 1), Tally.of(67, [game(0, [0], [1])] * 100)
    for _ in range(450):
        state = state.followed_by([batch])
    assert 100 <= len(state.timeline) <= 201 and max(state.timeline) == 45_000
