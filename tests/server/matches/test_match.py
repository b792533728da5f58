"""The pure match. Time is a number here, so nothing sleeps."""

import numpy
import pytest
from msgspec.structs import replace

from duelhall_games import load_game
from duelhall_protocol import Refusal
from duelhall_server.matches.log import MatchLog, Move, Player, Setup
from duelhall_server.matches.match import Match, MatchTimeouts
from duelhall_server.matches.replay import BrokenLogError, replay
from tests.support.playing import arcomage_position

GAME = load_game("arcomage")
TIMEOUTS = MatchTimeouts(restart_pause_ms=60_000, absence_ms=1_800_000)
CLOCK = {"initial_ms": 10_000, "increment_ms": 500}


def new_match(clock=CLOCK, hand=None):
    players = (Player(1, "one", "", None), Player(2, "two", "", None))
    setup = Setup("m", GAME.id, GAME.rules_hash, GAME.options(), players, "ab" * 32, "c", clock)
    match = Match.deal(GAME, setup)
    if hand:
        state = GAME.from_position(arcomage_position(hand), setup.options)
        match = replace(match, play=replace(match.play, state=state))
    return match.with_clock_started(0)


def after_move(match, now, move=None):
    move = move or match.play.state.legal()[-1]
    return match.move(match.movers[0], match.turn, move, None, now).match.with_clock_started(now)


def code_for(match, seat, turn, move):
    try:
        return "made" if match.move(seat, turn, move, None, 0) else "retry"
    except Refusal as refusal:
        return refusal.code


def test_only_the_seat_to_move_is_charged_through_extra_turns_and_forced_discards():
    match = new_match(hand=["quartz", "prism", "orc", "ruby"])
    for now, move in [(1000, "play:quartz"), (3000, "play:prism"), (3100, "discard:orc")]:
        match = after_move(match, now, move)
        assert match.movers == [0]
    match = after_move(match, 4000, "play:ruby")
    assert match.read_clocks(4000) == (10_000 - 4000 + 4 * 500, 10_000)
    assert match.read_clocks(6500) == (8000, 7500)


def test_the_commit_gap_costs_neither_player_any_time():
    step = new_match(hand=["orc"]).move(0, 0, "play:orc", None, 1000)
    assert step.match.with_clock_started(4000).read_clocks(4000) == (9500, 10_000)


def test_running_out_of_time_loses():
    match = after_move(new_match(), 100)
    assert match.deadline(TIMEOUTS) == 10_100 and match.expire(TIMEOUTS, 10_099) is None
    ending = match.expire(TIMEOUTS, 10_100).match.ending
    assert (ending.result, ending.clocks) == ((0, "timeout"), (10_400, 0))


def test_the_first_refusal_that_fits_answers_a_move():
    match = after_move(new_match(hand=["orc", "ruby"]), 0, "play:orc")
    over = match.resign(1, 0).match
    for either in (match, over):
        assert code_for(either, 0, 0, "play:orc") == "retry"
        assert code_for(either, 0, 0, "play:ruby") == "stale_turn"
        assert code_for(either, 1, 0, "play:orc") == "stale_turn"
    assert code_for(over, 0, 5, "nonsense") == "match_over"
    assert code_for(match, 0, 5, "nonsense") == "not_your_turn"
    assert code_for(match, 1, 5, "nonsense") == "stale_turn"
    assert code_for(match, 1, 1, "nonsense") == "illegal_move"
    assert code_for(match, 1, 1, "play:miners") == "made"


def test_a_retried_again_card_is_played_once():
    match = after_move(new_match(hand=["quartz", "quartz"]), 0, "play:quartz")
    assert "play:quartz" in match.play.state.legal()
    assert code_for(match, 0, 0, "play:quartz") == "retry"


def test_a_move_leaves_the_match_that_it_was_made_in():
    match = new_match()
    before = match.play.state.position()
    after_move(match, 0)
    assert (match.turn, match.play.state.position()) == (0, before)


def test_either_player_can_resign_once():
    over = new_match().resign(1, 700).match
    state = over.state_for(0, 9999)
    assert (state["result"], state["legal"]) == (
        {"winner": 0, "reason": "resignation", "ranks": [1, 2]},
        [],
    )
    assert (state["turn"], state["seq"], state["clocks"]) == (0, 1, [9300, 10_000])
    with pytest.raises(Refusal, match="resignation"):
        over.resign(0, 800)


def after_restart(match, now):
    return replay(
        GAME, MatchLog(match.setup, match.moves, epoch=match.epoch + 1)
    ).with_restart_pause(now)


def test_a_restart_pauses_the_clocks_until_the_player_to_move_is_back():
    before = after_move(new_match(), 2000)
    match = after_restart(before, 50_000).with_presence([True, False], 50_000)
    assert match.read_clocks(70_000) == (8500, 10_000) and match.state_for(0, 0)["paused"]
    back = match.with_presence([True, True], 70_000)
    assert back.read_clocks(71_000) == (8500, 9000) and "paused" not in back.state_for(0, 0)
    assert before.seq < match.seq < back.seq < after_restart(back, 0).seq


def test_a_restart_pause_ends_by_itself():
    match = after_restart(new_match(), 0)
    assert match.expire(TIMEOUTS, 59_999) is None
    running = match.expire(TIMEOUTS, 60_000).match
    assert running.ending is None and running.deadline(TIMEOUTS) == 70_000


def test_a_held_clock_waits_for_the_next_move_but_not_for_ever():
    match = new_match().with_clock_held(3000)
    assert match.read_clocks(50_000) == (7000, 10_000) and match.seq == new_match().seq
    assert after_move(match, 50_000).read_clocks(50_000)[0] == 7500
    assert match.expire(TIMEOUTS, 62_999) is None
    assert match.expire(TIMEOUTS, 63_000).match.deadline(TIMEOUTS) == 70_000


def test_an_outage_saves_a_late_player_only_if_it_kept_them_out():
    assert new_match().with_clock_held(10_000).expire(TIMEOUTS, 10_000).match.ending.result == (
        1,
        "timeout",
    )
    kept_out = new_match().with_presence([False, True], 0).with_clock_held(10_000)
    assert kept_out.read_clocks(11_000) == (10_000, 10_000)
    untimed = new_match(clock=None).with_presence([False, True], 0).with_clock_held(1_800_000)
    assert untimed.deadline(TIMEOUTS) == 3_600_000


@pytest.mark.parametrize("absent", [0, 1])
def test_an_untimed_match_is_lost_by_absence_alone(absent):
    here = [seat != absent for seat in (0, 1)]
    match = new_match(clock=None).with_presence([True, True], 0)
    assert match.deadline(TIMEOUTS) is None and match.state_for(0, 0)["clocks"] is None
    assert match.with_presence(here, 0).with_presence([True, True], 5).deadline(TIMEOUTS) is None
    left = match.with_presence(here, 1000).with_presence([False, False], 2000)
    assert left.expire(TIMEOUTS, 1_800_999) is None
    assert left.expire(TIMEOUTS, 1_801_000).match.ending.result == (1 - absent, "timeout")


def test_a_log_replays_to_the_same_state_through_a_reshuffle():
    match = new_match()
    for now in range(130):
        match = after_move(match, now)
    assert match.play.draws > 200
    again = replay(GAME, MatchLog(match.setup, match.moves)).with_clock_started(129)
    assert again.play.state.position() == match.play.state.position()
    assert again.state_for(0, 129) == match.state_for(0, 129)


def test_a_log_that_does_not_replay_says_where():
    match = after_move(after_move(new_match(), 0), 0)
    with pytest.raises(BrokenLogError, match="move 1"):
        replay(
            GAME, MatchLog(match.setup, (match.moves[0], replace(match.moves[1], move="play:x")))
        )


def test_an_event_may_hold_a_subclass_of_a_plain_value():
    match = new_match()
    play = match.play.after(move := match.play.state.legal()[0])

    def crc_with(value):
        last = play.last | {"events": [*play.last["events"], {"type": "odds", "chance": value}]}
        return match.with_move(replace(play, last=last), Move(0, 0, move, None)).crc

    assert crc_with(numpy.float64(0.5)) == crc_with(0.5) != crc_with(0.25)
