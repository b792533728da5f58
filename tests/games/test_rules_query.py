"""The queries of `duelhall rules` that sample from a view, and that evaluate moves."""

import json
import math
from functools import cache

import pytest

from duelhall_games import BadRules, FastChance, GameError, game_ids, load_game
from duelhall_games.rules_query import MAX_DOCUMENT_BYTES, answer, game_from_file
from duelhall_lab.conformance.sampling import deal, play_on
from tests.fuzz.mutation import fuzz, mutated
from tests.support.nim import Nim
from tests.support.seat_games import Auction, Hoard

ARCOMAGE, TOKEN_BATTLE = load_game("arcomage"), load_game("token-battle")
every_game = pytest.mark.parametrize("game", [*map(load_game, game_ids())], ids=game_ids())


def ask(game, query, **fields):
    return answer(game, json.dumps(query | fields).encode())


@cache
def states(game):
    """The `state` messages of a random game, each for a seat that is to move."""
    options = game.options()
    return [
        {
            "type": "state",
            "game": game.id,
            "rules": game.rules_hash,
            "options": options,
            "seat": seat,
            "view": play.view(seat),
            "seen": play.seen,
            "legal": play.state.legal_for(seat),
        }
        for play in play_on(deal(game, options, 2, 1), FastChance(1))
        for seat in play.movers[-1:]
    ]


@every_game
def test_a_whole_state_message_gives_a_position_that_fits_its_view(game):
    for seed, state in enumerate(states(game)):
        reply = ask(game, state, seed=seed)
        assert game.view(reply["position"], state["seat"], state["options"]) == state["view"]
        assert (reply["legal"], reply["result"]) == (state["legal"], None)


@pytest.mark.parametrize("game", [ARCOMAGE, TOKEN_BATTLE], ids=lambda game: game.id)
def test_the_seed_alone_decides_the_sample_whatever_the_move(game):
    state = states(game)[4]
    first, again, other = (ask(game, state, seed=seed)["position"] for seed in (1, 1, 2))
    assert first == again != other
    for move in state["legal"][:5]:
        direct = ask(game, state, seed=1, move=move)
        assert direct == ask(game, {"position": first}, seed=1, move=move)


def test_a_sampled_deck_holds_the_cards_that_were_seen():
    state = states(TOKEN_BATTLE)[12]
    rival = 1 - state["seat"]
    deck, played = ask(TOKEN_BATTLE, state)["position"]["stacks"][rival], state["seen"]["played"]
    assert any(played[rival])
    assert all(set(cards) <= set(stack) for cards, stack in zip(played[rival], deck, strict=True))


def test_values_are_the_mover_s_chances_and_only_a_result_is_certain():
    game, cells = load_game("tic-tac-toe"), {"a1": "o", "b2": "o", "a2": "x", "a3": "x"}
    reply = ask(game, {"view": {"cells": cells, "to_move": 1}}, evaluate=True)
    assert (reply["to_move"], list(reply["values"])) == (1, reply["legal"])
    assert reply["values"].pop("c3") == 1
    assert all(0 < value < 1 for value in reply["values"].values())
    ended = ask(game, {"position": reply["position"]}, move="c3", evaluate=True)
    assert (ended["result"]["winner"], ended["values"]) == (1, {})


def test_a_value_follows_the_game_s_evaluator_for_either_seat():
    evaluator, options = ARCOMAGE.evaluator(), ARCOMAGE.options()
    assert {state["seat"] for state in states(ARCOMAGE)[:6]} == {0, 1}
    for state in states(ARCOMAGE)[:6]:
        for move, value in ask(ARCOMAGE, state, evaluate=True)["values"].items():
            after = ARCOMAGE.from_position(ask(ARCOMAGE, state, move=move)["position"], options)
            odds = value / (1 - value)
            assert math.log(odds) * evaluator.LEAD == pytest.approx(
                evaluator.value(after, state["seat"])
            )


LAST_ROUND = {"position": {"turn": 2, "points": [0, 0, 0], "playing": [0, 1, 2]}}


def test_seats_that_move_at_once_each_get_their_moves_and_then_their_ranks():
    before = ask(Auction(), LAST_ROUND)
    assert before["movers"] == [0, 1, 2] and before["legal_by_mover"] == [before["legal"]] * 3
    after = ask(Auction(), LAST_ROUND, moves=["say:2", "say:1", "say:3"])
    assert (after["movers"], after["ranks"], after["result"]["winner"]) == ([], [2, 3, 1], 2)


def test_a_lone_move_is_the_asking_seat_s_and_the_others_are_drawn():
    replies = [ask(Auction(), LAST_ROUND, seat=1, move="say:3", seed=seed) for seed in range(20)]
    assert {reply["position"]["points"][1] for reply in replies} == {0, 3}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"moves": ["say:1"]}, "each of the movers, which are [0, 1, 2]"),
        ({"moves": ["say:1", "say:1", "say:9"]}, "'say:9' is not a legal move"),
        ({"moves": [1, 2, 3]}, "line.moves.0"),
        ({"moves": [], "move": "say:1"}, "give one of them"),
        ({"evaluate": True}, "auction has no `evaluator`"),
    ],
)
def test_a_bad_step_is_refused_by_cause(fields, cause):
    assert cause in ask(Auction(), LAST_ROUND, **fields)["error"]


def test_a_game_with_no_sample_takes_positions_and_says_why_it_takes_no_view():
    position = {"turn": 0, "slot": 0, "hoards": [0, 0, 0], "folded": []}
    assert ask(Hoard(), {"position": position}, move="fold")["movers"] == [1]
    assert "give a whole position" in ask(Hoard(), {"view": position})["error"]


def played(*cards):
    return {"seen": {"played": [[list(cards), [], [], []]] * 2}}


@pytest.mark.parametrize(
    ("game", "in_view", "in_line", "cause"),
    [
        (ARCOMAGE, {}, {"view": None}, "view must be an object"),
        (ARCOMAGE, {"players": []}, {}, "view.players must have at least 2"),
        (ARCOMAGE, {"deck_size": -1}, {}, "view.deck_size must be at least 0"),
        (ARCOMAGE, {"deck_size": 112}, {}, "make 124 cards, and the game has 123"),
        (ARCOMAGE, {"deck_size": 0, "discards": ["joker"]}, {}, "view: there is no card 'joker'"),
        (ARCOMAGE, {}, {"game": "checkers"}, "this view is of 'checkers'"),
        (ARCOMAGE, {}, {"rules": "0" * 64}, "--rules FILE"),
        (ARCOMAGE, {}, {"seed": 0.5}, "line.seed must be a whole number or text"),
        (ARCOMAGE, {}, {"evaluate": 1}, "line.evaluate must be true or false"),
        (TOKEN_BATTLE, {"stacks": [None] * 5}, {}, "view.stacks must have at most 4"),
        (TOKEN_BATTLE, {}, {"seen": {"played": []}}, "seen.played must have at least 2"),
        (TOKEN_BATTLE, {}, played("joker"), "seen.played.1.0: there is no card 'joker'"),
        (TOKEN_BATTLE, {}, played(*list(TOKEN_BATTLE.pool.cards)[:6]), "a stack holds 5"),
        (load_game("checkers"), {"fen": "W:W33:B1"}, {}, "view.fen: "),
        (load_game("tic-tac-toe"), {"to_move": 2}, {}, "view.to_move must be at most 1"),
    ],
)
def test_a_bad_view_is_refused_by_cause(game, in_view, in_line, cause):
    state = states(game)[0]
    reply = ask(game, state | {"view": state["view"] | in_view} | in_line)
    assert list(reply) == ["error"] and cause in reply["error"]


def test_a_game_that_checks_no_views_still_answers_a_bad_one():
    assert "not a view of nim" in ask(Nim(), {"view": {"stones": 3}})["error"]


@every_game
def test_a_damaged_view_is_refused_by_the_game_or_plays_on(game):
    def damaged(rng):
        state = rng.choice(states(game))
        return mutated({"view": state["view"], "seen": state["seen"]}, rng)

    def use(query, rng):
        reply = answer(game, json.dumps(query).encode())
        if "error" in reply:
            assert "it is not a view" not in reply["error"], "the game's own check missed this"
            raise GameError(reply["error"])
        assert ask(game, {"position": reply["position"]}) == reply
        move = rng.choice(reply["legal"] or [None])
        after = ask(game, query, move=move, evaluate=True)
        assert all(0 <= value <= 1 for value in after["values"].values())

    fuzz(400, damaged, use, GameError)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rules_document_is_read_as_a_shell_saves_it(tmp_path, encoding):
    (tmp_path / "rules.json").write_text(json.dumps(ARCOMAGE.rules, indent=1), encoding)
    assert game_from_file(tmp_path / "rules.json").rules_hash == ARCOMAGE.rules_hash


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot read"),
        ("id,name\norc,Orc", "is not a rules document in JSON"),
        ("[]", "names no game"),
        ('{"game": "chess"}', "there is no game 'chess'"),
        ('{"game": "arcomage", "engine": 1}', "rules.cards is missing"),
        pytest.param(" " * MAX_DOCUMENT_BYTES + "{}", "limit on a rules document", id="large"),
    ],
)
def test_a_bad_rules_document_is_refused_by_cause(tmp_path, text, cause):
    path = tmp_path / "pool.json"
    if text is not None:
        path.write_text(text)
    with pytest.raises(BadRules, match=cause) as refusal:
        game_from_file(path)
    assert "pool.json" in str(refusal.value)
