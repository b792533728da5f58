"""The pure match with more than two seats, moves at once and seats that leave."""

import pytest

from duelhall_games.registry import RetiredRules
from duelhall_protocol import Refusal
from duelhall_server.matches.log import MatchLog, Player, Setup
from duelhall_server.matches.match import Match, MatchTimeouts
from duelhall_server.matches.preview import preview_moves
from duelhall_server.matches.replay import moves_seen_by, replay, replay_each_turn
from tests.support.seat_games import Auction, Hoard

TIMEOUTS = MatchTimeouts(restart_pause_ms=60_000, absence_ms=1_800_000)
CLOCK = {"initial_ms": 10_000, "increment_ms": 500}


def new_match(seats, game=Auction, clock=CLOCK, hosted=()):
    players = tuple(Player(seat, f"p{seat}", "", None, seat in hosted) for seat in range(seats))
    setup = Setup("m", game.id, "rules", {}, players, "ab" * 32, "c", clock)
    return Match.deal(game(), setup).with_clock_started(0)


def moved(match, seat, now=0, move=None):
    move = move or match.state_for(seat, now)["legal"][0]
    return match.move(seat, match.turn, move, None, now).match.with_clock_started(now)


def resigned(match, seat, now=0):
    return match.resign(seat, now).match.with_clock_started(now)


def expired(match):
    now = match.deadline(TIMEOUTS)
    return match.expire(TIMEOUTS, now).match.with_clock_started(now)


def log_of(match):
    return MatchLog(match.setup, match.moves, match.ending, match.epoch + 1)


def restarted(match, now):
    return replay(match.play.game, log_of(match)).with_restart_pause(now)


def code_for(match, seat, turn, move):
    try:
        return "made" if match.move(seat, turn, move, None, 0) else "retry"
    except Refusal as refusal:
        return refusal.code


def test_each_awaited_clock_runs_until_its_own_move():
    match = moved(new_match(3), 1, 1000)
    assert match.read_clocks(3000) == (7000, 9500, 7000)
    match = moved(moved(match, 2, 3000), 0, 4000)
    assert (match.turn, match.read_clocks(5000)) == (1, (5500, 8500, 6500))


def test_storing_one_move_stops_every_clock():
    committed = new_match(3).move(0, 0, "say:1", None, 1000).match.with_clock_started(4000)
    assert committed.read_clocks(4500) == (9500, 8500, 8500)


def test_the_first_refusal_that_fits_answers_a_move_in_a_step_at_once():
    match = resigned(moved(new_match(4), 1, move="say:2"), 3)
    assert code_for(match, 1, 0, "say:2") == "retry"
    assert code_for(match, 1, 0, "say:3") == code_for(match, 1, 1, "say:2") == "not_your_turn"
    assert code_for(match, 3, 0, "say:1") == code_for(match, 3, 0, "(resignation)")
    assert code_for(match, 3, 0, "say:1") == "not_your_turn"
    assert code_for(match, 0, 1, "say:2") == "stale_turn"
    assert code_for(match, 0, 0, "(resignation)") == "illegal_move"
    later = moved(moved(match, 2), 0)
    assert [code_for(later, 1, 0, move) for move in ("say:2", "say:3")] == ["retry", "stale_turn"]
    over = resigned(resigned(match, 0), 2)
    assert [code_for(over, 1, 0, move) for move in ("say:2", "say:3")] == ["retry", "match_over"]


def test_seats_take_the_last_free_rank_in_the_order_in_which_they_leave():
    match = expired(moved(moved(resigned(new_match(4), 1), 0), 3))
    assert (match.turn, match.movers, match.read_clocks(10_000)[2]) == (1, [0, 3], 0)
    with pytest.raises(Refusal, match="out of this match already"):
        match.resign(2, 10_000)
    assert match.deadline(TIMEOUTS) == 20_500
    result = resigned(match, 0, 10_000).state_for(1, 0)["result"]
    assert result == {"winner": 3, "reason": "resignation", "ranks": [2, 4, 3, 1]}


@pytest.mark.parametrize(
    ("seats", "moving", "winner", "ranks"),
    [(2, [], None, (1, 1)), (3, [], None, (1, 1, 1)), (3, [1], 1, (2, 1, 2))],
)
def test_the_last_seats_that_run_out_together_share_a_rank(seats, moving, winner, ranks):
    match = new_match(seats)
    for seat in moving:
        match = moved(match, seat, 700)
    ending = expired(match).ending
    assert (ending.result, ending.ranks) == ((winner, "timeout"), ranks)


def test_seats_that_run_out_together_share_a_rank_after_a_restart_too():
    match = expired(moved(moved(new_match(5), 1), 3))
    assert [each[:2] for each in match.play.out] == [(0, 3), (2, 3), (4, 3)]
    assert restarted(match, 0).play.out == match.play.out


def test_a_late_timer_does_not_make_different_deadlines_equal():
    match = new_match(4)
    for seat in range(4):
        match = moved(match, seat, 100 * seat)
    match = match.expire(TIMEOUTS, 99_000).match
    assert [each.seat for each in match.play.out] == [3]
    assert match.read_clocks(99_000) == (300, 200, 100, 0)


def test_a_hosted_seat_that_runs_out_aborts_the_match_unless_it_has_left():
    ending = expired(moved(resigned(new_match(4, hosted=[2]), 0), 1)).ending
    assert (ending.result.reason, ending.ranks) == ("aborted", (1, 1, 1, 1))
    assert ending.is_runner_fault
    assert expired(moved(resigned(new_match(3, hosted=[2]), 2), 1)).ending.ranks == (2, 1, 3)


def test_absence_puts_a_seat_out_once_whether_or_not_it_is_awaited():
    match = new_match(4, Hoard, clock=None).with_presence([False, True, False, True], 0)
    match = expired(match)
    assert sorted(each[:2] for each in match.play.out) == [(0, 3), (2, 3)]
    assert (match.movers, match.deadline(TIMEOUTS)) == ([1], None)
    assert restarted(match, 0).state_for(1, 0)["view"] == match.state_for(1, 0)["view"]


def test_if_all_are_absent_equally_long_the_awaited_go_first():
    assert expired(new_match(2, Hoard, None).with_presence([False] * 2, 0)).ending.ranks == (2, 1)
    assert expired(new_match(2, Auction, None).with_presence([False] * 2, 0)).ending.ranks == (1, 1)


def test_a_restart_pause_lasts_until_every_awaited_player_is_back():
    before = moved(new_match(3), 0, 1000)
    paused = restarted(before, 5000).with_presence([False, True, False], 5000)
    after_move = moved(paused, 1, 9000)
    assert after_move.state_for(0, 0)["paused"]
    assert after_move.read_clocks(20_000) == (9500, 10_500, 10_000)
    back = after_move.with_presence([False, False, True], 20_000)
    assert back.read_clocks(21_000) == (9500, 10_500, 9000)
    seqs = [each.seq for each in (new_match(3), before, paused, after_move, back)]
    assert seqs == sorted(set(seqs))


def test_a_restart_pause_ends_when_the_one_it_waits_for_leaves():
    match = restarted(new_match(3), 0).with_presence([True, True, False], 0)
    assert resigned(match, 2, 4000).read_clocks(5000) == (9000, 9000, 10_000)


def test_a_hold_is_each_seats_own():
    match = moved(new_match(3).with_clock_held(1000), 0, 5000)
    assert match.read_clocks(9000) == (9500, 9000, 9000)
    match = match.without_hold([1], 9000)
    assert match.read_clocks(10_000) == (9500, 8000, 9000)
    match = expired(moved(match, 1, 10_000))
    assert match.read_clocks(62_000) == (9500, 8500, 8000)
    assert new_match(3).with_clock_held(1000, [2]).read_clocks(2000) == (8000, 8000, 9000)


def test_a_grace_period_is_each_seats_own():
    match = new_match(3).with_grace_period(1, 1000, 5000).with_grace_period(2, 1000, 5000)
    assert match.without_grace_period(1, 3000).read_clocks(6000) == (4000, 6000, 8000)


def test_a_history_has_one_state_for_each_turn_and_the_last_is_the_latest():
    match = moved(moved(moved(resigned(new_match(3), 2), 1), 0), 1)
    turns = [each.state_for(0, 0) for each in replay_each_turn(Auction(), log_of(match))]
    assert [(each["turn"], each["movers"]) for each in turns] == [(0, [0, 1, 2]), (1, [0])]


def seen_by(game, match, seat):
    return [move for _, move in moves_seen_by(game, log_of(match), seat)]


def test_a_running_log_shows_no_move_that_waits_or_is_secret():
    auction = moved(moved(moved(resigned(new_match(3), 2), 1), 0), 1, move="say:3")
    assert seen_by(Auction(), auction, 1) == ["(resignation)", "say:1", "say:1", "say:3"]
    assert seen_by(Auction(), auction, 0) == seen_by(Auction(), auction, 1)[:-1]
    hoard = moved(moved(new_match(3, Hoard), 0), 1)
    assert seen_by(Hoard(), hoard, 1) == ["add", "add:1"]
    assert seen_by(Hoard(), hoard, None) == ["add", "add"]


def test_without_the_rules_no_move_is_shown_to_others_until_the_end():
    retired = RetiredRules(Auction.default_rules(), None)
    match = moved(moved(moved(new_match(2), 1, move="say:2"), 0), 1, move="say:3")
    assert seen_by(retired, match, 0) == [None, "say:1", None]
    running = [each.state_for(None, 0) for each in replay_each_turn(retired, log_of(match))]
    assert "say:" not in repr(running)
    over = resigned(match, 0)
    first, last = (each.state_for(None, 0) for each in replay_each_turn(retired, log_of(over)))
    assert (first["movers"], last["turn"], last["result"]["ranks"]) == ([0, 1], 1, [2, 1])
    assert last["last"] == over.state_for(None, 0)["last"] | {"events": []}


def test_the_checksum_follows_the_steps_and_not_the_order_of_arrival():
    one, other = moved(moved(new_match(2), 0), 1), moved(moved(new_match(2), 1), 0)
    assert one.checksum() == other.checksum() == moved(one, 0).checksum()
    assert one.checksum() != moved(moved(new_match(2), 0), 1, move="say:2").checksum()


@pytest.mark.parametrize(
    ("game", "cause"), [(Hoard, "hoard has no"), (Auction, "this turn has no")]
)
def test_a_preview_that_cannot_be_made_is_refused_by_cause(game, cause):
    with pytest.raises(Refusal, match=cause):
        preview_moves(moved(new_match(2, game), 0), 1, int(game is Hoard), [])
