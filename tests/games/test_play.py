"""`Play` applies moves and builds each seat's `state` message."""

import pytest

from duelhall_games import IllegalMove, KeyedChance, Result, game_ids, load_game
from duelhall_games.play import BrokenRulesError, Play

HEADER = {"type": "state", "match": "m", "result": None}


def deal(game_id):
    game = load_game(game_id)
    decks = [game.decks.starter() if game.decks else None] * 2
    return Play.deal(game, game.options(), decks, b"secret"), decks


@pytest.mark.parametrize("game_id", game_ids())
def test_moves_draw_from_one_unbroken_stream_of_chance(game_id):
    play, decks = deal(game_id)
    chance = KeyedChance(b"secret")
    state = play.game.new_state(play.options, decks, chance)
    while not state.result and play.turn < 40:
        made = [{"seat": seat, "move": state.legal_for(seat)[0]} for seat in state.movers()]
        events, turn = state.apply_step([each["move"] for each in made], chance), play.turn
        for each in made:
            play = play.after(each["move"])
        last = made[0] | {"events": events} | ({"moves": made} if len(made) > 1 else {})
        assert play.state.position() == state.position()
        assert (play.turn, play.last) == (turn + 1, last)


def test_a_move_leaves_the_earlier_play_unchanged():
    play, _ = deal("token-battle")
    position = play.state.position()
    play.after(play.state.legal()[0])
    with pytest.raises(IllegalMove):
        play.after("nonsense")
    assert (play.state.position(), play.turn, play.last) == (position, 0, None)


def test_each_seat_gets_its_own_view_and_only_the_mover_gets_moves():
    play, _ = deal("arcomage")
    seats = [play.state.to_move, 1 - play.state.to_move, None]
    states = play.states(HEADER, seats)
    assert [state["seat"] for state in states] == seats
    assert [state["view"] for state in states] == [play.view(seat) for seat in seats]
    assert states[0]["view"] != states[1]["view"] != states[2]["view"]
    assert [state["legal"] for state in states] == [play.state.legal(), [], []]


def test_nobody_gets_moves_after_a_resignation():
    play, _ = deal("tic-tac-toe")
    header = HEADER | {"result": {"winner": 1, "reason": "resignation"}}
    assert [state["legal"] for state in play.states(header, [0, 1])] == [[], []]


def test_a_game_can_start_from_a_position():
    play, _ = deal("tic-tac-toe")
    later = play.after(play.state.legal()[0])
    resumed = Play.from_position(play.game, play.options, later.state.position(), b"")
    assert (resumed.turn, resumed.state.legal()) == (0, later.state.legal())


@pytest.mark.parametrize(
    ("field", "value"),
    [("to_move", 2), ("result", Result(2, "line")), ("result", Result(0, "x" * 33))],
)
def test_a_state_that_breaks_the_contract_is_not_shown(field, value):
    play, _ = deal("tic-tac-toe")
    setattr(play.state, field, value)
    with pytest.raises(BrokenRulesError):
        play.states(HEADER, [None])
