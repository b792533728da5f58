"""The sign that a player has gone, and how long they have."""

import pytest

from duelhall_server.matches.absences import absences
from tests.server.matches.test_match_seats import TIMEOUTS, expired, moved, new_match, resigned
from tests.support.wire import start_match


def left(match, now):
    return {each["seat"]: each["left_ms"] for each in absences(match, TIMEOUTS, now)}


def test_the_time_shown_is_the_time_until_the_loss():
    timed = new_match(2).with_presence([False, True], 1000)
    untimed = new_match(2, clock=None).with_presence([False, True], 1000)
    held, graced = timed.with_clock_held(2000, [0]), timed.with_grace_period(0, 2000, 5000)
    paused = moved(timed, 1).with_restart_pause(2000)
    for match in (moved(each, 1) for each in (timed, untimed, held, graced)):
        shown = left(match, 3000)[0]
        while not expired(match).ending:
            match = expired(match)
        assert 3000 + shown == match.deadline(TIMEOUTS)
    assert left(paused, 3000) == {0: TIMEOUTS.restart_pause_ms - 1000 + 10_000}


def test_no_time_is_shown_for_a_seat_that_cannot_lose_by_waiting():
    match = new_match(4, hosted=[1]).with_presence([False] * 4, 0)
    assert left(resigned(moved(match, 0), 2), 0) == {0: None, 1: None, 3: 10_000}


@pytest.mark.on_nodes
async def test_people_and_spectators_hear_who_goes_and_comes_back(server):
    (mover, other), (state, _) = await start_match(*await server.pair(), "tic-tac-toe", clock=None)
    await (spectator := await server.connect()).must("watch", match=state["match"])
    await other.socket.close()
    for socket in (mover, spectator):
        (away,) = (await socket.expect("away", match=state["match"]))["away"]
        assert away["seat"] == 1 and 0 < away["left_ms"] <= 1_800_000
    await mover.move(state)
    assert [each["seat"] for each in (await mover.expect("state", turn=1))["away"]] == [1]
    back = await server.connect(other.name)
    assert "away" not in await back.expect("state")
    for socket in (mover, spectator):
        await socket.expect("away", away=[])
