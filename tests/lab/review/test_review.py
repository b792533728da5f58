"""A review judges each move fairly, tells luck from error, and is the same every time."""

import json
from dataclasses import replace

import pytest

from duelhall_games import (
    COMPILED,
    BadPosition,
    FastChance,
    IllegalMove,
    Replay,
    Result,
    Unsupported,
    dump_replay,
    load_game,
    load_replay,
)
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.play.seeds import random_decks
from duelhall_lab.replays.verification import verify
from duelhall_lab.review import best_move, display, review
from duelhall_lab.review.calibration import Calibration
from tests.support.nim import Nim, NimState
from tests.support.playing import arcomage_position
from tests.support.seat_games import Auction, Hoard


def scripted(game, moves, start=None):
    """Return the replay of a game of two seats, which may stop anywhere."""
    replay = Replay(
        rules=game.rules,
        options=game.options(),
        players=["ann", "bob"],
        decks=[None, None],
        seed=b"",
        moves=moves,
        result=None,
        start=start,
        end={},
    )
    end = replay.plays(game)[-1]
    return replace(replay, end=end.state.position(), result=end.result)


def random_match(game, moves, seats=2):
    match, chance = (
        LocalMatch(game, game.options(), random_decks(game, 1, seats), b""),
        FastChance(1),
    )
    while len(match.moves) < moves and not match.current.result:
        legal = match.state.legal_for(match.current.movers[0])
        match.play(legal[chance.below(len(legal))])
    return match


def judgements(turns):
    return [(each.best, each.chance, each.loss, each.verdict) for each in turns]


def test_the_move_that_loses_tic_tac_toe_is_the_only_error():
    game, progress = load_game("tic-tac-toe"), []
    replay = scripted(game, ["a1", "a2", "b2", "c3", "c1", "b1", "a3"])
    effort = 1 if COMPILED else 5  # A game in plain Python gets fewer nodes.
    turns = review(replay, game, lambda *counts: progress.append(counts), effort=effort).turns
    assert [each.verdict for each in turns] == [None, "blunder", *[None] * 5]
    assert [each.chance for each in turns] == [0.5, 0.5, 1, 0, 1, 0, 1]
    assert (turns[1].best, turns[1].loss, turns[1].chances) == ("b2", 0.5, [0.5, 0.5])
    assert all(each.best == each.move for each in turns if each is not turns[1])
    assert all(each.luck == 0 for each in turns)
    assert progress == [(done, 7) for done in range(1, 8)]


def test_a_slower_win_is_no_error():
    game = load_game("tic-tac-toe")
    slow = review(scripted(game, ["b2", "a2", "a1", "b3", "c1"]), game, effort=0.2).turns[-1]
    assert (slow.chance, slow.loss, slow.best) == (1, 0, "c1")


def test_a_man_given_away_in_checkers_is_an_error_and_no_luck():
    game = load_game("checkers")
    turns = review(scripted(game, ["9-14", "24-20", "14-18"]), game, effort=0.3).turns
    assert [bool(each.verdict) for each in turns] == [False, False, True]
    assert [each.luck for each in turns] == [0, 0, 0]


@pytest.mark.parametrize(("game_id", "secret"), [("arcomage", "hand"), ("token-battle", "stacks")])
def test_what_a_player_could_not_see_changes_no_judgement_of_its_move(game_id, secret):
    game = load_game(game_id)
    match = random_match(game, 6)
    state, reviews = match.state, []
    for number in range(3):
        position, rival = state.position(), 1 - state.to_move
        if secret == "hand":
            hand, deck = position["players"][rival]["hand"], position["deck"]
            cards = hand + deck
            FastChance(number).shuffle(cards)
            hand[:], deck[:] = cards[: len(hand)], cards[len(hand) :]
        else:
            position["stacks"][rival] = game.decks.random(FastChance(number))
        replay = replace(scripted(game, state.legal()[-1:], position), seed=bytes([number]))
        reviews.append(judgements(review(replay, game, effort=0.3).turns))
    assert reviews[0] == reviews[1] == reviews[2]
    assert reviews[0][0][2] > 0


def test_a_missed_win_is_an_error_and_a_hidden_winning_card_is_luck():
    game = load_game("arcomage")
    start = arcomage_position(["ogre", "basic-wall"], enemy={"tower": 2, "wall": 0})
    missed = review(scripted(game, ["discard:ogre"], start), game, effort=0.3).turns[0]
    assert (missed.best, missed.chance, missed.verdict is not None) == ("play:ogre", 1, True)

    strong = {"tower": 7, "wall": 0, "quarry": 9, "magic": 9, "dungeon": 9}
    start = arcomage_position(["miners"], own=strong, enemy={"tower": 7})
    start["players"][1]["hand"] = ["ogre"]
    victim, winner = review(scripted(game, ["play:miners", "play:ogre"], start), game).turns
    assert victim.loss == 0 and victim.luck == -victim.chance < -0.05
    assert (winner.chance, winner.loss, winner.luck) == (1, 0, 0)
    assert winner.chances[0] == pytest.approx(victim.chance / 2, abs=0.001)


class CoinState(NimState):
    """Whatever the move, a coin says who wins."""

    def play(self, move, chance, events=None):
        self.sticks, self.turn, self.result = 0, self.turn + 1, Result(chance.below(2), "coin")

    def copy(self):
        twin = CoinState(self.sticks, self.turn, self.to_move)
        twin.result = self.result
        return twin


class Coin(Nim):
    def from_position(self, position, options):
        return CoinState(**position)

    def sample(self, view, seen, options, chance):
        return CoinState(**view)


class CoinWithoutEvaluator(Coin):
    has_evaluator = False


class NimWithoutEvaluator(Nim):
    has_evaluator = False


@pytest.mark.parametrize("game", [Coin(), CoinWithoutEvaluator()])
@pytest.mark.parametrize("move", ["1", "2", "3"])
def test_noise_among_equal_moves_is_no_error(game, move):
    start = {"sticks": 3, "turn": 0, "to_move": 0}
    (only,) = review(scripted(game, [move], start), game).turns
    assert (only.loss, only.verdict, only.best) == (0, None, move)
    assert 0.35 < only.chance < 0.65 and abs(only.luck) > 0.35


@pytest.mark.parametrize("game", [Nim(), NimWithoutEvaluator()])
def test_an_outside_game_is_reviewed_with_or_without_an_evaluator(game):
    reviewed = review(scripted(game, ["1", "3", "2", "3", "1", "3"]), game)
    assert [each.verdict for each in reviewed.turns] == [None, None, "blunder", None, None, None]
    assert reviewed.turns[2].best == "1" and not reviewed.is_calibrated


def test_a_wrong_guess_among_moves_at_once_is_luck():
    game = load_game("rock-paper-scissors")
    match = LocalMatch(game, game.options(), [None, None], b"")
    for _ in range(3):
        match.play("paper", 1)
        match.play("rock", 0)
    turns = review(match.replay(["ann", "bob"], {}), game).turns
    assert [(each.turn, each.seat) for each in turns[:3]] == [(0, 1), (0, 0), (1, 1)]
    assert all(each.loss == 0 for each in turns)
    assert turns[0].luck > 0.02 and turns[1].luck == pytest.approx(-turns[0].luck, abs=0.002)


@pytest.mark.parametrize("game", [load_game("token-battle"), Auction()])
def test_a_game_of_three_is_reviewed_past_a_departure(game):
    match = random_match(game, 3, seats=3)
    match.leave(1, "resignation")
    match.play(match.state.legal_for(match.current.movers[0])[0])
    replay = match.replay(["ann", "bob", "cy"], {4: "a note"})
    reviewed = review(replay, game, effort=0.1)
    assert [each.entry for each in reviewed.turns] == [0, 1, 2, 4]
    assert reviewed.turns[-1].chances[1] == 0 and reviewed.turns[-1].note == "a note"
    assert review(replay, game, effort=0.1) == reviewed and not reviewed.is_calibrated


def test_a_game_that_cannot_be_searched_or_has_one_player_is_refused():
    with pytest.raises(Unsupported, match="no `sample`"):
        review(scripted(Hoard(), []), Hoard())
    game = load_game("token-battle")
    with pytest.raises(Unsupported, match="one player"):
        review(random_match(game, 1, seats=1).replay(["ann"], {}), game)


def test_a_hint_is_the_best_move_and_only_for_the_mover():
    game = load_game("tic-tac-toe")
    match = LocalMatch(game, {}, [None, None], b"")
    match.play("a1")
    assert best_move(match.message("m", ["ann", "bob"], 1), game) == "b2"
    with pytest.raises(IllegalMove, match="not this player's move"):
        best_move(match.message("m", ["ann", "bob"], 0), game)


def test_a_calibration_keeps_a_proven_result_and_an_even_chance():
    flat = Calibration(slope=0.5, offset=1)
    assert [flat(each, True) for each in (0, 0.5, 0.9, 1)] == pytest.approx([0, 0.5, 0.75, 1])
    assert flat(0.5, False) > 0.7 and flat(0, False) == 0


def test_a_file_keeps_an_agreement_a_start_and_what_was_seen_before_it():
    game = load_game("token-battle")
    play = random_match(game, 4).current
    replay = scripted(game, play.state.legal()[:1], play.state.position())
    replay = replace(replay, seen=play.seen, result=Result(None, "agreement"))
    saved = verify("a.json", load_replay(dump_replay(replay)))
    assert saved.replay == replay and replay.plays(game)[0].seen == play.seen
    with pytest.raises(BadPosition, match="seen"):
        review(replace(replay, seen={"played": 7}), game)


def test_the_text_has_each_note_beside_its_move_and_no_control_character():
    game = load_game("tic-tac-toe")
    replay = replace(scripted(game, ["a1", "a2"]), notes={1: "risky\x1b[2J"})
    text = list(display.lines(verify("a.json", replay), review(replay, game)))
    assert text[4].split() == ["1", "bob", "a2", "50%", "50%", "blunder", "b2", "risky", "[2J"]
    assert "bob: 0 inaccuracies, 0 mistakes, 1 blunder, 50% given away" in text
    assert "  turn 1: a2 took bob from 50% to 0%; b2 was better" in text


@pytest.mark.slow
async def test_the_command_reviews_a_file(commands, tmp_path):
    (tmp_path / "a.json").write_text(dump_replay(scripted(load_game("tic-tac-toe"), ["a1", "a2"])))
    shown = json.loads(commands.run("replay", "a.json", "--review", "--json").stdout)
    assert shown["players"] == ["ann", "bob"] and shown["turns"][1]["best"] == "b2"
    assert "b2 was better" in commands.run("replay", "a.json", "--review").stdout
