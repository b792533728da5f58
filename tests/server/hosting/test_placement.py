"""Bots and builds are spread over the runners that can take them."""

from collections import Counter

from duelhall_server.hosting.placement import BotToPlace, BuildToPlace, place_bots, place_builds


def test_bots_are_spread_evenly_within_each_runners_room():
    places = place_bots([BotToPlace(n, None) for n in range(10)], {"a": 100, "b": 100, "c": 2})
    assert Counter(places.values()) == {"a": 4, "b": 4, "c": 2}
    again = [BotToPlace(bot, runner) for bot, runner in places.items()]
    assert place_bots(again, {"a": 100, "b": 100, "c": 2}) == places


def test_a_new_runner_takes_idle_bots_first_and_none_that_is_in_a_long_match():
    bots = [
        BotToPlace(1, "old", is_playing=True, is_movable=False),
        BotToPlace(2, "old", is_playing=True),
        BotToPlace(3, "old", is_playing=True),
        BotToPlace(4, "old"),
    ]
    assert place_bots(bots, {"old": 9, "new": 9}) == {1: "old", 2: "new", 3: "old", 4: "new"}


def test_a_bot_avoids_a_runner_that_cannot_build_it_and_a_waiting_match_comes_first():
    bots = [BotToPlace(1, None), BotToPlace(2, None, is_playing=True), BotToPlace(3, "a", ["a"])]
    assert place_bots(bots, {"a": 1, "b": 1}) == {1: None, 2: "b", 3: None}


def test_owners_take_turns_at_the_build_slots():
    builds = [BuildToPlace(f"many-{n}", 1, "a" if n == 0 else None) for n in range(4)]
    builds += [BuildToPlace("one", 2, None), BuildToPlace("needs-b", 3, None, ["a"])]
    assert place_builds(builds, {"a": 2}) == {"one": "a"}
