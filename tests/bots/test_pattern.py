from random import Random

import pytest

from duelhall_bots.pattern import Pattern
from duelhall_games import load_game
from duelhall_games.play import Play

GAME = load_game("rock-paper-scissors")
BEATS = {"rock": "paper", "paper": "scissors", "scissors": "rock"}
THROWS = list(BEATS)


@pytest.fixture
def lead_against(turn_of):
    """Return a function that plays 100 rounds, and returns the lead of `pattern` in seat 1.

    The rival is given the earlier throws of `pattern`, and its choice for this round.
    """

    def play_match(rival):
        play, memory, throws = Play.deal(GAME, GAME.options(), [None, None], b""), {}, []
        while not play.result:
            choice = Pattern().choose(turn_of(play, 1, seed=play.turn, memory=memory))
            play = play.after(choice.move, 1).after(rival(throws, choice), 0)
            throws.append(choice.move)
        return play.state.wins[1] - play.state.wins[0]

    return play_match


@pytest.mark.parametrize(
    "rival",
    [
        lambda throws, _: "rock",
        lambda throws, _: THROWS[[0, 0, 1, 0, 2, 2, 1][len(throws) % 7]],
        lambda throws, _: BEATS[throws[-1]] if throws else "rock",
        lambda throws, _: THROWS[len(throws) // 50],
    ],
    ids=["constant", "cyclic", "reacting", "changing"],
)
def test_it_finds_a_rule(lead_against, rival):
    assert lead_against(rival) >= 70


def test_it_finds_a_bias(lead_against):
    rng = Random(0)
    assert lead_against(lambda *_: rng.choices(THROWS, [4, 1, 1])[0]) >= 25


def test_a_rival_that_foresees_every_prediction_gains_little(lead_against):
    foreseen = []

    def rival(throws, choice):
        if "at random" in choice.note:
            return choice.move  # A tie, which is what a random throw is worth.
        foreseen.append(choice.move)
        return BEATS[choice.move]

    assert lead_against(rival) == -len(foreseen) == -10


def test_it_carries_on_after_losing_its_memory(turn_of):
    play = Play.deal(GAME, GAME.options(), [None, None], b"")
    for throw in THROWS * 3:
        play = play.after(throw, 0).after("scissors", 1)
    assert Pattern().choose(turn_of(play, 0)).move == "rock"
