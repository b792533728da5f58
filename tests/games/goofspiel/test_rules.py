from collections import Counter
from random import Random

import pytest

from duelhall_games import BadOptions, BadPosition, Candidate, FastChance, Outlook, load_game
from duelhall_games.play import Play

GAME = load_game("goofspiel")
CARDS = list(range(1, 14))
LATE = {
    "prize": 9,
    "prizes": [2, 11],
    "hands": [[1, 5, 13], [2, 5, 8], [3, 4, 12]],
    "points": [20, 25, 10],
    "withdrawn": [],
}


def deal(seats, seed=0):
    return Play.deal(GAME, {}, [None] * seats, bytes([seed]))


def late():
    return Play.from_position(GAME, {}, LATE, b"seed", 3)


def bid(play, *cards):
    for seat, card in zip(play.movers, cards, strict=True):
        play = play.after(f"bid:{card}", seat)
    return play


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_random_games_follow_the_text_of_the_rules(seats):
    for seed in range(15):
        play, points, prizes = deal(seats, seed), [0] * seats, []
        orders = [Random(seed * 4 + seat).sample(CARDS, 13) for seat in range(seats)]
        for number, bids in enumerate(zip(*orders, strict=True)):
            for seat, state in enumerate(play.states({"result": None}, range(seats))):
                assert state["legal"] == [f"bid:{card}" for card in sorted(orders[seat][number:])]
            prizes.append(play.view(None)["prize"])
            second, highest = sorted(bids)[-2:]
            points[bids.index(highest)] += prizes[-1] if highest > second else 0
            play = bid(play, *bids)
            assert play.view(None)["points"] == points
            assert GAME.broken_invariant(play.state) is None
        assert sorted(prizes) == CARDS == sorted(each["prize"] for each in play.seen["rounds"])
        assert play.ranks == [sorted(points, reverse=True).index(own) + 1 for own in points]
        is_shared = points.count(max(points)) > 1
        assert play.result.winner == (None if is_shared else points.index(max(points)))


@pytest.mark.parametrize(
    ("bids", "winner", "points"),
    [((5, 5, 4), None, [20, 25, 10]), ((5, 5, 12), 2, [20, 25, 19])],
)
def test_only_a_tie_for_the_highest_bid_discards_the_prize(bids, winner, points):
    play = bid(late(), *bids)
    event = {"type": "round", "prize": 9, "bids": list(bids), "winner": winner}
    assert (play.last["events"], play.view(0)["points"]) == ([event], points)


@pytest.mark.parametrize("seats", [1, 5])
def test_it_seats_two_to_four(seats):
    with pytest.raises(BadOptions, match="2 to 4 players"):
        deal(seats)


def test_any_prize_may_come_second_and_nothing_tells_which():
    second_prizes, start = Counter(), deal(2).view(None)
    for seed in range(1300):
        state = GAME.from_position(start, {})
        state.play_step([1, 1], FastChance(seed))
        second_prizes[state.prize] += 1
    assert len(second_prizes) == 12 and min(second_prizes.values()) > 70

    alike = [play for seed in range(60) if (play := deal(2, seed)).view(0) == deal(2).view(0)]
    told = [play.states({"result": None}, [0, 1, None]) for play in alike]
    assert len({bid(play, 1, 1).view(0)["prize"] for play in alike}) > 1
    assert all(each == told[0] for each in told)


def test_the_bids_do_not_change_the_order_of_the_prizes():
    rising, falling = deal(2), deal(2)
    for card in CARDS:
        rising, falling = bid(rising, card, card), bid(falling, card, 14 - card)
        assert rising.view(0)["prize"] == falling.view(0)["prize"]
    assert rising.result == (None, "equal-points")


def test_a_leaver_bids_its_lowest_card_once_and_ranks_last_whatever_its_points():
    play = bid(late().without(1, "timeout"), 1, 3)
    assert play.last["events"] == [
        {"type": "round", "prize": 9, "bids": [1, 2, 3], "winner": 2},
        {"type": "withdraw", "seat": 1},
    ]
    assert play.movers == [0, 2] and play.view(0)["hands"][1] == []
    assert GAME.sample(play.view(0), play.seen, {}, FastChance(0)).movers() == [0, 2]
    play = bid(bid(play, 5, 4), 13, 12)
    assert play.last["events"][0]["bids"] == [13, None, 12]
    assert play.view(0)["points"] == [33, 25, 19]
    assert play.ranks == play.state.ranks() == [1, 3, 2]


def test_a_bid_that_was_made_before_leaving_stands():
    play = bid(late().after("bid:8", 1).without(1, "resignation"), 5, 4)
    assert play.view(0)["points"] == [20, 34, 10]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"prize": None}, "prize: one must be on offer"),
        ({"prize": 14}, "prize"),
        ({"prize": 2}, "each prize comes only once"),
        ({"points": [0, 0]}, "one entry for each hand"),
        ({"hands": [[1, 2, 3], [1, 2], [1, 2, 3]]}, "hands.1: 2 cards, for 3 more bids"),
        ({"hands": [[1, 2, 3], [1, 2, 2], [1, 2, 3]]}, "hands.1: a hand holds each card only once"),
        ({"withdrawn": [3]}, "from 0 to 2"),
        ({"withdrawn": [1, 1]}, "each at most once"),
        ({"withdrawn": [0, 1]}, "at least 2 players must remain"),
        ({"withdrawn": [0]}, "hands.0: 3 cards, for 0 more bids"),
    ],
)
def test_a_bad_position_or_view_is_refused_by_its_cause(change, cause):
    with pytest.raises(BadPosition, match=f"^position.*{cause}"):
        GAME.from_position(LATE | change, {})
    with pytest.raises(BadPosition, match=f"^view.*{cause}"):
        GAME.check_view(LATE | change, None)


def test_the_invariants_notice_points_from_nowhere():
    state = deal(2).state
    state.points[0] = 1
    assert GAME.broken_invariant(state) == "the points are not those of the prizes that have gone"


@pytest.mark.parametrize(("prize", "is_worth_it"), [(1, False), (13, True)])
def test_the_evaluator_weighs_a_prize_against_the_card_that_it_cost(prize, is_worth_it):
    prizes = [card for card in CARDS if card != prize]
    state = GAME.from_position(deal(2).view(0) | {"prize": prize, "prizes": prizes}, {})
    state.play_step([13, 1], FastChance(0))
    assert (GAME.evaluator().value(state, 0) > 0) == is_worth_it


def test_the_enemy_facts_take_the_highest_of_the_rivals_that_still_play():
    def read(state, name):
        return GAME.facts()[name].read(Outlook(GAME, {}, state, 0, 3))

    state = late().state
    assert [read(state, name) for name in ("points-lead", "enemy-top-card")] == [-5, 12]
    moves = [Candidate(Outlook(GAME, {}, state, 0, 3), card, FastChance(0)) for card in (5, 13)]
    assert [GAME.facts()["takes-prize"].read(move) for move in moves] == [False, True]
    state.withdraw(1, FastChance(0), [])
    assert read(state, "points-lead") == 10


def test_an_observation_lists_the_seats_from_the_observer_on():
    encoding = GAME.encoding({}).for_seats(3)
    numbers = encoding.observe(LATE, None, 1, ())
    rows = [[card for card in CARDS if numbers[row * 13 + card - 1]] for row in range(5)]
    assert rows == [[9], [2, 11], [2, 5, 8], [3, 4, 12], [1, 5, 13]]
    assert numbers[65:] == [25 / 91, 10 / 91, 20 / 91] and encoding.shape == (68,)
    assert encoding.actions_of("bid:13", 1) == (12,)


def test_the_diagram_lines_up_the_prizes_and_the_hands():
    assert GAME.diagram(LATE).splitlines()[:3] == [
        "prize 9",
        "to come  .  2  .  .  .  .  .  .  .  . 11  .  .",
        "seat 0   1  .  .  .  5  .  .  .  .  .  .  . 13   score 20",
    ]
