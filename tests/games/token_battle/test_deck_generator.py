from duelhall_games import FastChance, Ratios, load_game

BATTLE = load_game("token-battle")


def even_ratios_except(beside=(), against=()):
    ratios = Ratios.even("", list(BATTLE.pool.cards)).model_dump()
    for table, cells in (("beside", beside), ("against", against)):
        for one, other, ratio in cells:
            ratios[table][ratios["cards"].index(one)][ratios["cards"].index(other)] = ratio
    return Ratios(**ratios)


def decks_containing(card, ratios, **how):
    decks = [BATTLE.decks.generate(ratios, FastChance(seed), **how) for seed in range(150)]
    assert all(BATTLE.decks.problems(deck) == [] for deck in decks)
    return sum(any(card in stack for stack in deck) for deck in decks)


def test_the_shipped_ratios_are_of_the_shipped_cards():
    assert BATTLE.ratios().games >= 100_000


def test_a_generated_deck_opens_with_openers_and_keeps_what_it_was_given():
    for seed in range(30):
        deck = BATTLE.decks.generate(
            BATTLE.ratios(), FastChance(seed), power=100, start=[[], ["colossus"]]
        )
        assert set(deck[0]) <= set(BATTLE.pool.openers) and deck[1][0] == "colossus"
        assert BATTLE.decks.problems(deck) == []


def test_a_card_draws_its_partners_and_a_rival_its_counters():
    start = [["turret"]]
    liked, shunned = (
        even_ratios_except(beside=[("turret", "beacon", ratio)]) for ratio in (0.9, 0.1)
    )
    counts = [
        decks_containing("beacon", r, start=start, power=p)
        for r, p in [(shunned, 1), (liked, 0), (liked, 1), (liked, 8)]
    ]
    assert counts == sorted(set(counts)) and counts[-1] > 140
    counters = even_ratios_except(against=[("push-ring", "colossus", 0.9)])
    assert (
        decks_containing("push-ring", counters, against=[["colossus"]], power=8)
        > 140
        > 50
        > decks_containing("push-ring", counters)
    )
