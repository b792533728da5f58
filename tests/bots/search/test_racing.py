from random import Random

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.racing import race


class Slots:
    """Stands in for a tree search: each move pays its mean, the sample's luck, and some noise."""

    def __init__(self, means, budget):
        self.means, self.budget, self.pulls = means, budget, [0] * len(means)

    def trials(self, samples, moves):
        rng = Random(1)
        while True:
            luck = rng.gauss(0, 0.2)
            self.budget.count(len(moves))
            for move in moves:
                self.pulls[move] += 1
            yield {move: self.means[move] + luck + rng.gauss(0, 0.03) for move in moves}


def run(means, nodes):
    slots = Slots(means, budget := Budget(0, nodes))
    return race(slots, None, list(range(len(means))), budget).move, slots.pulls


def test_a_poor_move_is_dropped_early_and_a_close_one_late():
    best, pulls = run([0.3, 0.5, 0.51], 100_000)
    assert best == 2 and pulls[0] == 8 and 50 < pulls[1] == pulls[2] < 1000


def test_equal_moves_do_not_use_up_a_large_budget():
    assert sum(run([0.5, 0.5], 100_000)[1]) < 10_000


def test_the_budget_ends_a_race():
    assert run([0.3, 0.5, 0.5], 9)[1] == [3, 3, 3]
