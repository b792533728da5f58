from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest

from duelhall_bots.rulebase.bot import Rulebase
from duelhall_games import BadOptions, BadPosition, Candidate, FastChance, Outlook, load_game
from duelhall_games.play import Play
from tests.support.playing import turn_at

GAME = load_game("rock-paper-scissors")
THROWS = ["rock", "paper", "scissors"]
BEATS = {("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")}


def after(rounds_played, rounds=100):
    play = Play.deal(GAME, GAME.options({"rounds": rounds}), [None, None], b"seed")
    for first, second in rounds_played:
        play = play.after(second, 1).after(first, 0)
    return play


def test_a_match_has_100_rounds_unless_another_length_is_chosen():
    assert GAME.options() == {"rounds": 100}
    assert GAME.option_choices() == {"rounds": (100, 1, 3, 10, 1000)}
    with pytest.raises(BadOptions, match="choose from"):
        GAME.options({"rounds": 2})


@pytest.mark.parametrize("throws", list(product(THROWS, THROWS)), ids="-".join)
def test_each_throw_beats_one_other(throws):
    winner = 0 if throws in BEATS else 1 if throws[::-1] in BEATS else None
    play = after([throws], rounds=1)
    assert play.result == (winner, "equal-rounds" if winner is None else "most-rounds")
    assert play.last["events"] == [
        {"type": "round", "round": 1, "throws": list(throws), "winner": winner}
    ]


def test_every_round_is_played_even_when_the_match_is_decided():
    assert after([("rock", "scissors")] * 2, rounds=3).movers == [0, 1]


@pytest.mark.parametrize("rounds", [3, 10, 1000])
def test_most_rounds_won_take_the_match_and_the_memory_is_bounded(rounds):
    random = Random(rounds)
    played = [(random.choice(THROWS), random.choice(THROWS)) for _ in range(rounds)]
    wins = [sum(each in BEATS for each in played), sum(each[::-1] in BEATS for each in played)]
    by_seat = list(zip(*played, strict=True))
    play = after(played, rounds)
    assert play.result.winner == (None if wins[0] == wins[1] else wins.index(max(wins)))
    recent = ["".join(throw[0] for throw in throws[-100:]) for throws in by_seat]
    assert play.view(None) == {"turn": rounds, "wins": wins, "recent": recent}
    assert [Counter(each) for each in play.seen["counts"]] == [Counter(each) for each in by_seat]
    assert GAME.broken_invariant(play.state) is None


def test_nobody_learns_a_throw_until_both_are_made():
    play = after([("rock", "paper")])
    told = [play.after(throw, 0).states({"result": None}, [1, None]) for throw in THROWS]
    assert told[0] == told[1] == told[2] and told[0][0]["movers"] == [1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"turn": 4}, "turn: 4 rounds, and the match has 3"),
        ({"wins": [2, 1]}, "wins: 3 rounds won, of 2 played"),
        ({"wins": [0, 0, 0]}, "wins"),
        ({"recent": ["rp", "r"]}, "the same number of throws"),
        ({"recent": ["rpr", "rpr"]}, "3 throws, in 2 rounds"),
        ({"recent": ["rx", "rp"]}, "recent.0"),
        ({"recent": ["r\n", "rp"]}, "recent.0"),
    ],
)
def test_a_bad_position_is_refused_by_its_cause(change, cause):
    position = {"turn": 2, "wins": [1, 0], "recent": ["rp", "sp"]} | change
    with pytest.raises(BadPosition, match=f"^position.*{cause}"):
        GAME.from_position(position, {"rounds": 3})


def test_a_bad_view_is_refused():
    with pytest.raises(BadPosition, match=r"^view\.wins"):
        GAME.check_view({"turn": 0, "wins": [1, 0], "recent": ["", ""]}, None)


def test_the_invariants_notice_a_win_for_the_wrong_seat():
    state = after([("rock", "scissors")]).state
    state.wins.reverse()
    assert GAME.broken_invariant(state) == "the wins do not follow from the throws"


def test_a_lead_is_worth_more_when_fewer_rounds_are_left():
    short, long = (after([("rock", "scissors")], rounds).state for rounds in (3, 100))
    assert GAME.evaluator().value(short, 0) > GAME.evaluator().value(long, 0) > 0


def test_the_facts_find_a_favourite_and_a_sequence():
    play = after(("paper", throw) for throw in ["rock", "rock", "scissors"] * 3 + ["rock", "rock"])
    now, facts = Outlook(GAME, play.options, play.state, 0), GAME.facts()
    moves = [Candidate(now, move, FastChance(0)) for move in play.state.moves_for(0)]
    # The enemy threw 8 rocks and 3 scissors. A rock was followed by 4 rocks and 3 scissors.
    assert [facts["margin"].read(move) for move in moves] == [3, 5, -8]
    assert [facts["sequence-margin"].read(move) for move in moves] == [3, 1, -4]
    assert [facts["beats-last"].read(move) for move in moves] == [False, True, False]
    assert (facts["enemy-last"].read(now), facts["rounds-lead"].read(now)) == ("rock", 5)


@pytest.mark.parametrize("habit", [["rock"], THROWS, ["paper", "paper", "paper", "rock"]])
def test_the_shipped_script_beats_a_player_with_a_habit(habit):
    bot, state = Rulebase(), after([]).state
    for number in range(100):
        turn = replace(turn_at(GAME, state.position()), rng=Random(number))
        state.apply_step([bot.choose(turn).move, habit[number % len(habit)]], FastChance(0))
    # Three standard deviations of the lead that random throws give.
    assert state.wins[0] > state.wins[1] + 25


def test_an_observation_has_the_observer_first_and_the_newest_throw_first():
    play = after([("rock", "paper"), ("scissors", "paper"), ("rock", "paper")], rounds=10)
    encoding = GAME.encoding(play.options)
    numbers = encoding.observe(play.view(1), play.seen, 1, ())
    assert (len(numbers),) == encoding.shape
    assert numbers[:12] == [0, 1, 0] * 3 + [0, 0, 0] and numbers[30:33] == [0, 1, 0]
    assert numbers[33:39] == [1, 0, 0, 0, 0, 1] and numbers[-3:] == [0.2, 0.1, 0.3]
    assert [encoding.actions_of(throw, 1) for throw in THROWS] == [(0,), (1,), (2,)]


def test_the_diagram_shows_wins_and_throws():
    assert GAME.diagram(after([("rock", "paper")] * 2).view(None)).splitlines() == [
        "rounds played: 2",
        "seat 0 has won 0, and last threw r r",
        "seat 1 has won 2, and last threw p p",
    ]
