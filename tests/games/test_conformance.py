"""What every game must do. An installed game is in here without an edit."""

import copy
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from duelhall_games import (
    BadOptions,
    BadPosition,
    BadRules,
    FastChance,
    IllegalMove,
    KeyedChance,
    game_from_rules,
    game_ids,
    load_game,
)
from tests.support.nim import Nim
from tests.support.playing import deal, playthrough

INSTALLED = [load_game(game_id) for game_id in game_ids()]
every_game = pytest.mark.parametrize("game", [*INSTALLED, Nim()], ids=lambda game: game.id)
installed_games = pytest.mark.parametrize("game", INSTALLED, ids=lambda game: game.id)
card_games = pytest.mark.parametrize(
    "game", [game for game in INSTALLED if "cards" in game.rules], ids=lambda game: game.id
)


def all_options(game):
    return [{}] + [{k: v} for k, values in game.option_choices().items() for v in values[1:]]


def some_states(game):
    return [state for seed in range(3) for state, *_ in playthrough(game, seed)]


def strings_in(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)
    elif isinstance(value, str):
        yield value


@every_game
def test_games_end_under_every_option(game):
    for seed, options in enumerate(all_options(game)):
        *before, last = (state for state, *_ in playthrough(game, seed, options))
        assert all(state.legal() for state in before)
        assert last.result.winner in (0, 1, None) and last.result.reason
        assert last.legal() == [] and last.turn == len(before)


@installed_games
def test_the_guide_has_words_for_each_ending(game):
    for seed in range(5):
        *_, (last, *_) = playthrough(game, seed)
        assert game.guide()["endings"][last.result.reason].format(winner="one", loser="two")


@every_game
def test_every_legal_move_applies_to_a_copy_and_leaves_the_original(game):
    for state in some_states(game)[::5]:
        before, legal = state.position(), state.legal()
        assert len(set(legal)) == len(legal)
        for move in legal:
            after = state.copy()
            events = after.apply(move, FastChance(0))
            assert after.turn == state.turn + 1
            assert events and all(isinstance(event["type"], str) for event in events)
            assert json.loads(json.dumps(events)) == events
        assert state.position() == before


@every_game
def test_a_move_does_the_same_with_and_without_events(game):
    for state in some_states(game):
        for move in state.moves()[::17]:
            without_events, with_events = state.copy(), state.copy()
            without_events.play(move, FastChance(0))
            with_events.apply(state.move_name(move), FastChance(0))
            assert (without_events.position(), without_events.result) == (
                with_events.position(),
                with_events.result,
            )


@every_game
def test_other_moves_are_refused_and_change_nothing(game):
    states = some_states(game)
    known = sorted({move for state in states for move in state.legal()})
    for state in states[::9] + states[-1:]:
        before, chance = state.position(), KeyedChance(b"secret")
        for move in {*known[::3], "", "pass", known[0] + " ", "\0"} - set(state.legal()):
            with pytest.raises(IllegalMove):
                state.apply(move, chance)
        assert (state.position(), chance.draws) == (before, 0)


@installed_games
def test_compiled_states_refuse_other_move_numbers_too(game):
    for state in some_states(game)[::25]:
        before = state.position()
        for move in {*range(-3, 300), 2**31 - 1, -(2**31)} - set(state.moves()):
            with pytest.raises(IllegalMove):
                state.play(move, FastChance(0))
        assert state.position() == before


@every_game
def test_positions_round_trip_through_json(game):
    for state in some_states(game):
        clone = game.from_position(json.loads(json.dumps(state.position())), game.options())
        for method in ("position", "legal", "info"):
            assert getattr(clone, method)() == getattr(state, method)()
        assert (clone.result, clone.to_move) == (state.result, state.to_move)


@every_game
def test_a_copy_over_a_spare_is_a_whole_copy(game):
    states = some_states(game)
    for state, spare in zip(states, reversed(states), strict=True):
        clone = state.copy_over(spare.copy())
        for method in ("position", "legal", "key", "is_quiet"):
            assert getattr(clone, method)() == getattr(state, method)()
        assert (clone.result, clone.to_move, clone.turn) == (
            state.result,
            state.to_move,
            state.turn,
        )


@every_game
def test_equal_positions_have_equal_keys_and_different_ones_differ(game):
    positions = {}
    for state in some_states(game):
        position = state.position()
        assert game.from_position(position, game.options()).key() == state.key()
        assert positions.setdefault(state.key(), position) == position or not state.key()
    assert 0 not in positions or len(positions) == 1, "a game has keys for all states or for none"


@card_games
def test_cards_are_conserved(game):
    # Some Token Battle ids are also kinds of token, so only lists of cards count.
    def cards(state):
        lists = {name: part for name, part in state.position().items() if isinstance(part, list)}
        return Counter(text for text in strings_in(lists) if text in ids)

    ids = {card["id"] for card in game.rules["cards"]}
    for seed in range(5):
        first, *later = (cards(state) for state, *_ in playthrough(game, seed))
        assert first and all(held == first for held in later)


@every_game
def test_a_sampled_state_gives_the_same_view(game):
    for seed, options in enumerate(map(game.options, all_options(game)[:3])):
        for state, _, seen in playthrough(game, seed, options):
            for seat in (0, 1, None):
                view = game.view(state.position(), seat, options)
                sample = game.sample(view, seen, options, FastChance(seed))
                assert game.view(sample.position(), seat, options) == view
                assert (sample.info(), sample.result) == (state.info(), state.result)
                assert seat != state.to_move or sample.legal() == state.legal()


@every_game
def test_what_has_been_seen_stays_small(game):
    assert all(len(json.dumps(seen)) < 1200 for *_, seen in playthrough(game, 0))


@every_game
def test_the_evaluator_gives_one_seat_what_it_takes_from_the_other(game):
    evaluator = game.evaluator()
    for state in some_states(game):
        assert evaluator.value(state, 0) == pytest.approx(-evaluator.value(state, 1))


@every_game
def test_unknown_options_are_refused(game):
    for options in [{"no-such": "x"}, *({name: "x"} for name in game.option_choices())]:
        with pytest.raises(BadOptions):
            game.options(options)


@installed_games
def test_a_game_is_rebuilt_from_its_document(game):
    assert game_from_rules(json.loads(json.dumps(game.rules))).rules_hash == game.rules_hash
    with pytest.raises(BadRules, match="engine 99"):
        game_from_rules({**game.rules, "engine": 99})


def places_in(value):
    for key in list(value) if isinstance(value, dict) else range(min(len(value), 3)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2,
    10**6,
    10**6 + 1,
    2**64,
    1.5,
    "",
    "orc",
    "turret",
    [],
    [[]],
    {},
]


@every_game
@given(data=st.data())
def test_a_damaged_position_is_refused_or_plays_on(game, data):
    position, whole = (deal(game, FastChance(0)).position() for _ in range(2))
    holder, key = data.draw(st.sampled_from(list(places_in(position))))
    if data.draw(st.booleans()):
        holder[key] = copy.deepcopy(data.draw(st.sampled_from(ODD_VALUES)))
    else:
        del holder[key]
    try:
        state = game.from_position(position, game.options())
    except BadPosition as refusal:
        assert str(refusal).startswith("position")
        return
    # A field that may be left out comes back.
    assert state.position() == whole | position
    for move in state.legal()[:8]:
        assert state.copy().apply(move, FastChance(0))
