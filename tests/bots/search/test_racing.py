from random import Random

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.racing import Entrant, race


def run(means, nodes, priors=None):
    """Race moves that pay their mean, the sample's luck, and noise. Count each one's playouts."""
    budget, noise = Budget(0, nodes), Random(1)

    def playout(sample, move):
        budget.count(1)
        return means[move] + Random(sample).gauss(0, 0.2) + noise.gauss(0, 0.05)

    entrants = [Entrant(move, prior) for move, prior in enumerate(priors or means)]
    return race(entrants, playout, budget).move, [len(each.points) for each in entrants]


def test_a_poor_move_is_dropped_early_and_a_close_one_late():
    best, playouts = run([0.3, 0.5, 0.51], 100_000)
    assert best == 2 and playouts[0] == 6 and 20 < playouts[1] == playouts[2] < 1000


def test_many_playouts_overturn_a_wrong_prior_and_a_few_do_not():
    means, priors = [0.5, 0.53], [0.52, 0.51]
    assert run(means, 100_000, priors)[0] == 1
    assert run(means, 4, priors)[0] == 0


def test_equal_moves_do_not_use_up_a_large_budget():
    assert sum(run([0.5, 0.5], 100_000)[1]) < 20_000


def test_a_sample_that_the_budget_cuts_short_counts_for_no_move():
    assert run([0.3, 0.5, 0.5], 10)[1] == [3, 3, 3]
