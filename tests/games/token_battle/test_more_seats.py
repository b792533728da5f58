"""Token Battle for three and four, as docs/players/token-battle.md gives its rules."""

from random import Random

import pytest

from duelhall_games import BadOptions, BadPosition, Candidate, FastChance, Outlook, load_game
from duelhall_games.facts import GENERAL_FACTS
from duelhall_games.play import Play
from tests.support.playing import vectors
from tests.support.token_battle import board_after

GAME = load_game("token-battle")
HIDDEN = GAME.options()
EXAMPLES = vectors("token_battle_examples")


def token(owner, value=1, kind="plain"):
    return {"owner": owner, "value": value, "kind": kind}


def position(seats, card="boulder", **fields):
    start = {"board": {}, "scores": [0] * seats, "turn": 0, "to_move": 0}
    return start | {"extra_turns": [0] * seats, "stacks": [[[card]] * 4] * seats} | fields


def play_from(seats, card="boulder", **fields):
    return Play.from_position(GAME, HIDDEN, position(seats, card, **fields), b"seed", seats)


def incomes_by_the_text(board, seats):
    def beacons_around(cell):
        return sum(
            max(abs(ord(a) - ord(b)) for a, b in zip(cell, other, strict=True)) == 1
            for other, each in board.items()
            if each["kind"] == "beacon"
        )

    return [
        sum(
            each["value"] + beacons_around(cell)
            for cell, each in board.items()
            if (each["owner"] == seat) != (each["kind"] == "traitor")
        )
        for seat in range(seats)
    ]


@pytest.mark.parametrize("seats", [3, 4])
def test_each_later_seat_starts_with_its_number_on_a_centre_cell_of_its_own(seats):
    cells = set()
    for seed in range(30):
        board = GAME.new_state(HIDDEN, [None] * seats, FastChance(seed)).position()["board"]
        tokens = sorted(board.values(), key=lambda each: each["owner"])
        assert tokens == [token(seat, seat) for seat in range(1, seats)]
        cells |= {(cell, each["owner"]) for cell, each in board.items()}
    assert cells == {(cell, seat) for cell in ("c3", "c4", "d3", "d4") for seat in range(1, seats)}


def test_five_are_too_many():
    with pytest.raises(BadOptions, match="2 to 4 players, not 5"):
        GAME.new_state(HIDDEN, [None] * 5, FastChance(0))


def test_every_token_that_is_not_yours_is_an_enemy():
    """Play each two-seat example with its enemies shared among three rivals."""
    examples = [each for each in EXAMPLES if len(each["position"]["stacks"]) == 2]
    assert len(examples) > 50
    for number, example in enumerate(examples):
        before, mover = example["position"], number % 4
        rivals, was = [seat for seat in range(4) if seat != mover], before["to_move"]
        board = {
            cell: each | {"owner": mover if each["owner"] == was else rivals[place % 3]}
            for place, (cell, each) in enumerate(before["board"].items())
        }
        fields = {"board": board, "to_move": mover, "turn": before["turn"]}
        fields |= {"stacks": [before["stacks"][was]] * 4}
        state = GAME.from_position(position(4, **fields), HIDDEN)
        state.apply(example["move"], FastChance(0))
        if example["result"] and example["result"]["reason"] == "score-limit":
            continue
        assert {
            cell: each | {"owner": was if each["owner"] == mover else 1 - was}
            for cell, each in state.position()["board"].items()
        } == example["after"]["board"], example["name"]


def test_a_traitor_pays_every_opponent_in_full():
    play = play_from(4, board={"a1": token(2, 5, "traitor")})
    assert play.state.info()["incomes"] == [5, 5, 0, 5]


def test_stall_gives_every_opponent_that_still_plays_an_extra_turn():
    stacks = [[["colossus"], ["boulder"], ["boulder"], ["boulder"]]] * 4
    play = play_from(4, stacks=stacks, to_move=1, withdrawn=[3]).after("1:a1")
    assert play.view(None)["extra_turns"] == [1, 0, 1, 0]
    order = []
    for cell in ("a2", "a3", "a4", "a5", "a6", "b1"):
        order += play.movers
        play = play.after(f"2:{cell}")
    assert order == [2, 2, 0, 0, 1, 2]


@pytest.mark.parametrize(
    ("scores", "ranks", "result"),
    [
        ([10, 500, 500, 20], [4, 1, 1, 3], (None, "turn-limit")),
        ([10, 30, 30, 999], [4, 2, 2, 1], (3, "score-limit")),
    ],
)
def test_the_scores_give_the_ranks(scores, ranks, result):
    play = play_from(4, scores=scores, turn=49, board={"f6": token(3)}).after("1:a1")
    assert (play.ranks, play.result) == (ranks, result)


def test_a_leaver_loses_its_tokens_and_turns_and_ranks_last_whatever_its_score():
    board = {"a1": token(0, 4, "shell"), "b1": token(1, 2), "b2": token(0, 1, "beacon")}
    board["f6"] = token(0, 3, "traitor")
    play = play_from(3, board=board, scores=[900, 1, 2], extra_turns=[2, 0, 0], turn=49)
    play = play.without(0, "resignation")
    assert play.view(1) | {"stacks": None} == {
        "board": {"b1": token(1, 2)},
        "scores": [900, 1, 2],
        "turn": 49,
        "to_move": 1,
        "extra_turns": [0, 0, 0],
        "stacks": None,
        "withdrawn": [0],
    }
    assert (play.seen, GAME.card_played(play.last["events"])) == (None, None)
    play = play.after("1:c3")
    assert play.ranks == play.state.ranks() == [3, 1, 2] and play.state.result.winner == 1
    assert play.seen["played"][1][0] == ["boulder"] and len(play.seen["played"]) == 3
    assert "seat 0 (x) has 900 points, and has left" in GAME.diagram(play.state.position())


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("seed", range(8))
def test_random_games_with_departures_keep_to_the_rules(seats, seed):
    random, chance, evaluator = Random(seed), FastChance(seed), GAME.evaluator()
    play = Play.deal(GAME, HIDDEN, [GAME.decks.random(chance) for _ in range(seats)], bytes([seed]))
    board, keys = play.view(None)["board"], set()
    while not play.result:
        turn, playing = play.turn, [seat for seat in range(seats) if not play.is_out(seat)]
        if len(playing) > 2 and random.random() < 0.04:
            play = play.without(random.choice(playing), "timeout")
        if play.turn == turn:
            play = play.after(random.choice(play.state.legal()))
        state, view = play.state, play.view(None)
        board = board_after(board, play.last["events"])
        assert board == view["board"] and GAME.broken_invariant(state) is None
        # A seat that leaves in the last turn is ranked, and no longer taken off the board.
        assert state.eliminated() == sorted(each.seat for each in play.out) or state.result
        assert state.info()["incomes"] == [
            0 if seat in state.eliminated() else income
            for seat, income in enumerate(incomes_by_the_text(board, seats))
        ]
        assert sum(evaluator.value(state, seat) for seat in range(seats)) == pytest.approx(0)
        assert state.key() not in keys
        keys.add(state.key())
        GAME.check_view(view, play.seen)
        assert (
            GAME.view(GAME.sample(view, play.seen, HIDDEN, chance).position(), None, HIDDEN) == view
        )
    scores = [score for seat, score in enumerate(view["scores"]) if not play.is_out(seat)]
    ranks = [rank for seat, rank in enumerate(play.ranks) if not play.is_out(seat)]
    assert ranks == [sorted(scores, reverse=True).index(score) + 1 for score in scores]


def test_a_key_tells_the_owners_and_a_departure_apart():
    states = [play_from(4, board={"a1": token(owner)}).state for owner in range(4)]
    states.append(play_from(4, board={"a1": token(0)}, withdrawn=[3]).state)
    assert len({state.key() for state in states}) == 5


def test_the_evaluator_takes_one_seats_lead_equally_from_the_others():
    plain, ahead = (play_from(3, scores=[0, 0, score]).state for score in (0, 100))
    gains = [GAME.evaluator().value(ahead, s) - GAME.evaluator().value(plain, s) for s in range(3)]
    assert gains[2] > 0 and gains[:2] == pytest.approx([-gains[2] / 2] * 2)


def test_the_facts_count_every_rival():
    board = {"a1": token(2, 1, "turret"), "a2": token(0), "b1": token(1)}
    state = play_from(3, board=board, scores=[900, 900, 5], to_move=2, turn=49).state
    now, facts = Outlook(GAME, HIDDEN, state, 2, 3), {**GENERAL_FACTS, **GAME.facts()}
    assert [facts[name].read(now) for name in ("my-targets", "score-lead", "seats")] == [2, -895, 3]
    move = Candidate(now, state.moves()[state.legal().index("1:b2")], FastChance(0))
    assert facts["enemies-around"].read(move) == 2
    # The other two share the first place, which is no draw for the third.
    assert [facts[name].read(move) for name in ("wins", "draws", "loses")] == [False, False, True]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_an_observation_has_planes_for_each_side_from_the_observer_on(seats):
    encoding = GAME.encoding(HIDDEN).for_seats(seats)
    play = play_from(seats, board={"a1": token(0, 4)}).after("1:f6")
    numbers = encoding.observe(play.view(1), play.seen, 1, ())
    assert (len(numbers),) == encoding.shape and 0 <= min(numbers) <= max(numbers) <= 1
    assert numbers[: 7 * seats] == [0] * 7 * (seats - 1) + [0.5] + [0] * 6


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"to_move": 3}, "to_move: there is no player 3"),
        ({"board": {"a1": token(3)}}, "a1.owner: there is no player 3"),
        ({"withdrawn": [3]}, "withdrawn: there is no player 3"),
        ({"withdrawn": [0]}, "to_move: player 0 has left"),
        ({"withdrawn": [1, 1]}, "withdrawn: player 1 has left"),
        ({"withdrawn": [1, 2]}, "at least 2 players must remain"),
        ({"withdrawn": [1], "board": {"a1": token(1)}}, "a1.owner: player 1 has left"),
        ({"withdrawn": [1], "extra_turns": [0, 1, 0]}, "extra_turns.1: player 1 has left"),
    ],
)
def test_a_bad_position_is_refused_by_its_cause(fields, cause):
    with pytest.raises(BadPosition, match=cause):
        play_from(3, **fields)


def test_seen_needs_an_entry_for_each_seat():
    with pytest.raises(BadPosition, match="2 entries, for 3 players"):
        GAME.check_view(play_from(3).view(0), {"played": [[[]] * 4] * 2})
