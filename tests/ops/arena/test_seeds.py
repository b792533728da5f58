"""What an arena's seed decides, and what a bot can learn of it."""

from duelhall_ops.arena.seeds import Seeds, random_seed


def test_a_guessed_seed_is_of_no_use_without_every_submission():
    deal = Seeds(1, ["mine", "rival"]).preset(["a", "b"], 0)
    assert Seeds(1, ["rival", "mine"]).preset(["a", "b"], 0) == deal
    assert Seeds(2, ["mine", "rival"]).preset(["a", "b"], 0).seed != deal.seed
    assert Seeds(1, ["mine"]).preset(["a", "b"], 0).seed != deal.seed


def test_a_printed_seed_gives_the_same_deals_after_a_submission_has_changed():
    seed = random_seed()
    assert Seeds(seed, ["old"]).preset(["a", "b"], 0) == Seeds(seed, ["new"]).preset(["a", "b"], 0)


def test_no_value_is_used_twice():
    seeds = Seeds(1, [])
    values = [f"{seeds.bot_seed(name):064x}" for name in "ab"]
    for game in [("ab", 0), ("ab", 1), ("ba", 1), ("ac", 0)]:
        preset = seeds.preset(*game)
        values += [preset.match_id, preset.seed, *(f"{each:016x}" for each in preset.deck_seeds)]
    assert len({value[:16] for value in values}) == len(values)
