"""The survey finds the games that a server must not offer."""

from dataclasses import replace

import pytest

from duelhall_games import FastChance, load_game
from duelhall_games.spiel import library
from duelhall_games.spiel.survey import secrecy
from duelhall_games.spiel.survey.secrecy import KnownFacts, LeakError, examine
from duelhall_games.spiel.survey.selection import select
from duelhall_games.spiel.survey.trial import UnfitError, Variant, run_side_by_side, run_trials
from duelhall_games.spiel.table import Entry, read_table

pytest.importorskip("pyspiel")

NOTHING_KNOWN = KnownFacts([], False)


def selected(name):
    return select(library.game_types(with_python_games=False)[name], print)


def examined(name):
    game = load_game(f"spiel-{name}")
    state = game.new_state(game.options(), [None, None], FastChance(0))
    return examine(state.setup, 10, NOTHING_KNOWN, FastChance(0))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("kuhn_poker", lambda native, seat: str(native), "shows more than that seat may know"),
        ("coin_game", lambda native, seat: native.history_str(), "shows everything"),
        (
            "coin_game",
            lambda native, seat: native.history_str() if seat else native.observation_string(0),
            "one seat's observation shows the others' secrets",
        ),
    ],
)
def test_an_observation_that_tells_too_much_is_found(monkeypatch, name, text, cause):
    assert examined(name).has_secrets
    monkeypatch.setattr(secrecy, "_MAX_GAMES", 10)
    monkeypatch.setattr(secrecy, "observation", lambda entry, native, seat: text(native, seat))
    with pytest.raises(LeakError, match=cause):
        examined(name)


def test_resampling_that_keeps_the_real_secrets_is_not_used(monkeypatch):
    assert examined("kuhn_poker").can_resample
    monkeypatch.setattr(secrecy, "example_actions", lambda native, seat: native.history())
    assert not examined("kuhn_poker").can_resample


def test_secrets_are_found_where_the_flags_deny_them(monkeypatch):
    def own_moves(entry, native, seat):
        return str(native.history()[seat::2])

    assert not examined("connect_four").has_secrets
    monkeypatch.setattr(secrecy, "observation", own_moves)
    assert examined("connect_four").has_secrets


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lewis_signaling", "quoridor"])
def test_the_table_is_what_the_survey_finds(name):
    table = read_table()
    try:
        assert selected(name) == table.games[name]
    except UnfitError as unfit:
        assert unfit.cause == table.refused[name]


@pytest.mark.slow
def test_go_fish_shows_a_drawn_card_that_its_tensor_hides():
    entry = Entry(name="go_fish", title="Go Fish", seats=[2])
    with pytest.raises(UnfitError, match=read_table().refused["go_fish"]):
        run_trials(entry, [Variant({}, 2)], 3, NOTHING_KNOWN)


@pytest.mark.slow
def test_a_crash_ends_only_the_trial():
    entry = replace(read_table().games["universal_poker"], options={}, can_resample=True)
    with pytest.raises(UnfitError, match="crashes"):
        run_trials(entry, [Variant({}, 3)], 1, NOTHING_KNOWN)


@pytest.mark.slow
def test_a_board_that_would_crash_a_running_match_is_found_and_made_safe():
    entry = read_table().games["havannah"]
    small, large = (Variant({"board_size": size, "swap": False}, 2) for size in (4, 10))
    run_side_by_side(entry, small, large)
    with pytest.raises(UnfitError, match="crashes"):
        run_side_by_side(replace(entry, load_first={}), small, large)
