"""OpenSpiel's games behind the contract: chance, secrets, samples, endings and bad positions."""

from collections import Counter

import pytest

from duelhall_games import BadOptions, BadPosition, FastChance, IllegalMove, Unsupported, load_game
from duelhall_games.play import Play
from duelhall_games.spiel.history import MAX_STEPS
from duelhall_lab.conformance.sampling import deal, play_on
from duelhall_lab.conformance.secrets import messages_of
from duelhall_lab.conformance.suite import check_game

pyspiel = pytest.importorskip("pyspiel")


def at(name, actions, seats=2, **options):
    game = load_game(f"spiel-{name}")
    position = {"seats": seats, "actions": actions}
    return Play.from_position(game, game.options(options), position, b"secret", seats)


def dealt(name, seats=2, seed=0, **options):
    game = load_game(f"spiel-{name}")
    return deal(game, game.options(options), seats, seed)


@pytest.mark.parametrize(
    "name",
    [
        "tic_tac_toe",
        "kuhn_poker",
        "matrix_pd",
        "matching_pennies_3p",
        "lewis_signaling",
        "tiny_hanabi",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in (
                "einstein_wurfelt_nicht",
                "liars_dice",
                "negotiation",
                "oshi_zumo",
                "trade_comm",
                "python_kuhn_poker",
            )
        ),
    ],
)
def test_a_game_of_each_kind_keeps_the_contract(name):
    verdicts = check_game(load_game(f"spiel-{name}"))
    assert [each for each in verdicts if each.outcome == "fail"] == []


def test_a_seat_gets_openspiel_s_observation_numbers_and_labels():
    native = pyspiel.load_game("tic_tac_toe").new_initial_state().child(4)
    waiting, mover, spectator = messages_of(dealt("tic_tac_toe").after("4"))
    assert mover["view"]["observation"] == native.observation_string(1)
    assert mover["legal"] == ["0", "1", "2", "3", "5", "6", "7", "8"]
    assert mover["labels"][0] == "o(0,0)" and "labels" not in waiting
    assert spectator["last"] == {
        "seat": 0,
        "move": "4",
        "events": [{"type": "move", "seat": 0, "label": "x(1,1)"}],
    }


def test_nothing_sent_to_a_seat_or_a_spectator_depends_on_another_s_card():
    one, other = (at("kuhn_poker", [1, rival]) for rival in (0, 2))
    for move in ("0", "1", None):
        (own, rival, watcher), (own_2, rival_2, watcher_2) = map(messages_of, (one, other))
        assert (own, watcher) == (own_2, watcher_2) and rival != rival_2
        if move:
            one, other = one.after(move), other.after(move)
    assert watcher["view"]["observation"] and "example" in own["view"]


@pytest.mark.parametrize(
    ("name", "options", "later"),
    [("phantom_ttt", {}, []), ("goofspiel", {"imp_info": True}, ["0"])],
)
def test_a_secret_move_reaches_its_maker_alone(name, options, later):
    plays = [dealt(name, **options).after(move) for move in ("3", "4")]
    for move in later:
        plays = [play.after(move) for play in plays]
    (own, *others), (own_2, *others_2) = map(messages_of, plays)
    assert others == others_2 and own["last"]["move"] == "3" and own != own_2
    with pytest.raises(Unsupported, match="cannot be searched"):
        plays[0].game.sample(own["view"], None, plays[0].options, FastChance(0))


def test_samples_deal_the_rival_each_card_that_it_may_hold():
    play = at("kuhn_poker", [1, 0])
    samples = play.game.samples(play.view(0), None, {}, FastChance(0))
    assert {tuple(next(samples).position()["actions"]) for _ in range(30)} == {(1, 0), (1, 2)}


@pytest.mark.parametrize("name", ["leduc_poker", "negotiation", "tarok"])
def test_the_match_s_seed_alone_decides_the_deal(name):
    first, *others, again = (dealt(name, 3 if name == "tarok" else 2, s) for s in (1, 2, 3, 4, 1))
    assert first.state.position() == again.state.position()
    assert any(first.view(0) != other.view(0) for other in others)


def test_chance_follows_its_probabilities():
    # A step of Box Pushing succeeds nine times in ten.
    state, chance, outcomes = dealt("coop_box_pushing").state, FastChance(0), Counter()
    for _ in range(1000):
        (after := state.copy()).play_step([0, 0], chance)
        outcomes[after.position()["actions"][2]] += 1
    assert sorted(outcomes.values()) == [pytest.approx(100, abs=35), pytest.approx(900, abs=35)]


def test_a_position_is_not_changed_by_play_on_an_earlier_reading_of_it():
    for actions in ([4], [4], [4, 0], [4, 1], [4]):
        state = at("tic_tac_toe", actions).state
        assert (state.position()["actions"], state.turn) == (actions, len(actions))
        state.apply("8", FastChance(0))


def test_ranks_go_by_returns():
    end = at("kuhn_poker", [3, 0, 1, 1, 1, 0], seats=3)  # The first two bet, and the third folds.
    assert (end.state.info(), end.ranks) == ({"returns": [3, -2, -1]}, [1, 3, 2])
    assert end.result == (0, "returns")


def test_a_game_that_would_go_on_is_stopped():
    game, chance = load_game("spiel-cursor_go"), FastChance(0)
    state = game.new_state(options := game.options(), [None, None], FastChance(0))
    for _ in range(MAX_STEPS):
        moves = state.moves()[:-1] or state.moves()  # The last move is a pass.
        state.play(moves[chance.below(len(moves))], chance)
    assert state.result == (None, "length") and state.legal() == []
    with pytest.raises(IllegalMove):
        state.play(0, FastChance(0))
    longer = {"seats": 2, "actions": [*state.position()["actions"], 0]}
    with pytest.raises(BadPosition, match="after the end"):
        game.from_position(longer, options)


def test_the_others_play_on_when_one_of_three_leaves():
    *_, end = play_on(dealt("leduc_poker", 3).without(0, "resignation"), FastChance(0))
    assert end.ranks[0] == 3 and end.state.result


@pytest.mark.parametrize(
    ("name", "position", "cause"),
    [
        ("chess", {"actions": [2**70]}, r"actions\[0\] is not a legal action"),
        ("tic_tac_toe", {"actions": [4, 4]}, r"actions\[1\] is not a legal action of seat 1"),
        ("tic_tac_toe", {"actions": [-1]}, "not a legal action"),
        ("tic_tac_toe", {"actions": [True]}, "actions.0"),
        ("tic_tac_toe", {"actions": [0, 3, 1, 4, 2, 5]}, "after the end"),
        ("tic_tac_toe", {"actions": [], "seats": 10**9}, "takes 2 players"),
        ("tic_tac_toe", {"actions": [], "public": "x"}, "does not fit the actions"),
        ("tic_tac_toe", {"actions": [], "seed": 1}, "seed is not used"),
        ("kuhn_poker", {"actions": [1, 1]}, "not an outcome of chance"),
        ("kuhn_poker", {"actions": [1]}, "an outcome of chance is due"),
        ("matrix_pd", {"actions": [1]}, "ends inside a step"),
        ("negotiation", {"actions": [0]}, "seed is missing"),
        ("negotiation", {"actions": [0], "seed": -1}, "seed must be at least 0"),
    ],
)
def test_a_bad_position_never_reaches_openspiel(name, position, cause):
    game = load_game(f"spiel-{name}")
    with pytest.raises(BadPosition, match=f"^position.*{cause}"):
        game.from_position({"seats": 2} | position, game.options())


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("go", {"board_size": 10**6}, "choose from: 19, 5"),
        ("bargaining", {"instances_file": "offers.txt"}, "has no option"),
        ("tarok", {"rng_seed": 1}, "has no option"),
        ("kuhn_poker", {"players": 9}, "takes 2 to 8 players"),
        ("kuhn_poker", {"players": "3"}, "it is the number of seats"),
        ("kuhn_poker", {"players": 3}, "players is 3, but the match has 2 seats"),
        ("chinese_checkers", {"players": 5}, "takes 2, 3, 4 or 6 players"),
    ],
)
def test_only_tested_parameters_are_taken(name, options, cause):
    with pytest.raises(BadOptions, match=cause):
        dealt(name, **options)


def test_options_and_seats_become_parameters():
    assert len(dealt("connect_four", columns=5).state.legal()) == 5
    assert dealt("go", komi="0.5").state.setup.game.get_parameters()["komi"] == 0.5
    assert dealt("goofspiel", 5).movers == dealt("goofspiel", 5, players=5).movers == [*range(5)]
