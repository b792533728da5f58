"""The baselines choose from the state just as they do from a view."""

import random

import pytest

from duelhall.positions import Position
from duelhall_bots.baselines import Greedy, native_policy
from duelhall_games import FastChance, Result, load_game
from duelhall_lab.balance.tally import GameRecord
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.play.seeds import random_decks

TOKEN_BATTLE, ARCOMAGE = load_game("token-battle"), load_game("arcomage")


def game(winner, *cards):
    return GameRecord(cards, Result(winner, "a reason"), 10)


@pytest.mark.parametrize(
    "played", [TOKEN_BATTLE, ARCOMAGE, load_game("checkers")], ids=lambda game: game.id
)
def test_the_shortcut_chooses_as_the_bot_does_from_its_view(played):
    match = LocalMatch(played, played.options(), random_decks(played, 1), b"secret")
    while not match.state.result:
        turn, rng = (
            Position(match.message("", ["", ""]), played.rules, None, 7, 1).turn(),
            random.Random(7),
        )
        rng.getrandbits(64)  # The bot spends these on sampling a state.
        quick = native_policy("greedy", played)(match.state, FastChance(rng.getrandbits(64)))
        assert Greedy().choose(turn) == match.state.move_name(quick)
        match.play(match.state.move_name(quick))
