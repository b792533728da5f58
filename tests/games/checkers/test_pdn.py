from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from duelhall_games import FastChance, GameError, load_game
from duelhall_games.checkers.pdn import NUMBERINGS, PdnError, PdnGame, read_pdn, write_pdn
from tests.support.playing import playthrough

MOVES = ["11-15", "22-18", "15x22", "25x18"]
DOUBLE = '[FEN "W:W22,32:B18,11,1"]\n'
TWO_WAYS = '[FEN "W:W30:B25,26,17,18"]\n'


def read_all(text):
    games = list(read_pdn(text))
    for game in games:
        if isinstance(game, PdnError):
            raise game
    return games


def read_one(text):
    (game,) = read_all(text)
    return game


@pytest.mark.parametrize(
    "text",
    [
        "1. 11-15 22-18 2. 15x22 25x18 *",
        "1.11-15 1...22-18 2.15x22 2. ... 25x18",
        "11-15, 22-18, 15-22, 25-18.",
        "1. 11 - 15\t22 - 18\r2. 15 X 22\r\n25:18\x1a",
        "\ufeff1.\xa011\u201315 22\u221218 2. 15\xd722 2\u2026 25\xd718",
        "1. f6-e5 c3d4 2. E5xC3 b2:d4",
        "1. 11-15! 22-18?! 2. 15x22* $1 25x18(!)",
        "{1. 9-13 (} 11-15{[%clk 0:05:00]\n1-0}22-18 15x22 25x18 * {over}",
        "% 9-13\n11-15 ; 9-14 is also good\n22-18 15x22 25x18",
        "11-15 (9-13 22-18 (or {)} 21-17 0-1) *) 22-18 (A) 15x22 25x18",
        '[Event ""][GameType "21,B,8,8,N1,0"] [SetUp "0"][FEN ""] 11-15 22-18 15x22 25x18',
        '[Setup "1"]\n[fen "B:W21-32,:B1-12:H0:F1"]\n11-15 22-18 15x22 25x18',
    ],
)
def test_one_opening_as_programs_and_people_write_it(text):
    game = read_one(text)
    assert (game.moves, game.result, game.numbering) == (MOVES, "*", "1-32")


@pytest.mark.parametrize("capture", ["22x15x8", "22x8", "22-08", "22-15-8", "22x15 15x8"])
def test_a_capture_may_be_short_or_go_hop_by_hop(capture):
    game = read_one(f"{DOUBLE}1... {capture} 2. 1-6")
    assert (game.position["fen"], game.moves) == ("W:W22,32:B1,11,18", ["22x15x8", "1-6"])


def test_a_short_capture_needs_only_enough_squares_to_leave_no_doubt():
    assert read_one(TWO_WAYS + "30x23x14").moves == ["30x23x14"]
    assert read_one('[FEN "W:W30:B25,26,17,18,9"] 30x21x5').moves == ["30x21x14x5"]
    (round_trip,) = read_one('[FEN "B:W6,7,14,15,32:BK2"] 2x2').moves
    assert round_trip in ("2x9x18x11x2", "2x11x18x9x2")


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("11-15 1-0", "1-0"),
        ("11-15 0 - 1", "0-1"),
        ("11-15 2-0", "1-0"),
        ("11-15 1-1", "1/2-1/2"),
        ("11-15 ½\u2013½", "1/2-1/2"),
        ('[Result "0-1"] 11-15 *', "0-1"),
        ('[Result "Adjourned"] 11-15', "*"),
        ('[FEN "B:W6,32:B1"] 1-10', "*"),
        ('[FEN "B:W6:B1"] 1x10 0-1', "1-0"),
    ],
)
def test_a_result_is_read_in_any_spelling(text, result):
    assert read_one(text).result == result


def test_a_file_yields_its_games_and_errors_in_order():
    games = read_pdn(
        '[Event "a"] 11-15 1-0 9-13 *\n[Event "b"] 10-14\n'
        '[Event "c"] [FEN "W:W5:BK9."]\n[Event "d"] 12-16 *\n11-14'
    )
    read = [next(games) for _ in range(5)]
    assert [game.tags.get("Event") for game in read] == ["a", None, "b", "c", "d"]
    assert [game.moves for game in read] == [["11-15"], ["9-13"], ["10-14"], [], ["12-16"]]
    assert str(next(games)).startswith("line 5")


def test_tags_keep_their_text():
    game = read_one(
        '[Event "The "Big" one \u2013 [1]"]\n[Black “Zoë”]\n[White "a \\"b\\" c:\\d"] *'
    )
    assert game.tags == {
        "Event": 'The "Big" one \u2013 [1]',
        "Black": "Zoë",
        "White": 'a "b" c:\\d',
    }


def test_squares_from_0_to_63_are_known_by_their_tag_or_by_their_moves():
    game = read_one("1. 21-28 42-35 2. 28x42 49x35")
    assert (game.moves, game.numbering) == (MOVES, "0-63")
    assert read_one('[FEN "B:W30:B8"]').position["fen"] == "B:W30:B8"
    assert read_one('[Numbering "0-63"][FEN "B:W30:B8"]').position["fen"] == "B:W16:B5"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" {nothing} ", "there is no game"),
        ("11-15\n\n11-16", "line 3: '11-16' is not legal; White can play .*22-18"),
        ("11-15 22-18 9-13", "Black must capture: 15x22"),
        ('[Numbering "0-63"] 21-28 42-35 17-24', "Black must capture: 28x42"),
        (DOUBLE + "22x15", "line 2: '22x15' is not legal"),
        (TWO_WAYS + "30x14", "could be 30x2.x14 or 30x2.x14"),
        ('[FEN "B:W6:B1"] 1x10 10-14', "after the end of the game"),
        ("11-45", "no square 45"),
        ("a2-b3", "a2 is a light square"),
        ("11-155", "'11-155' is not a move"),
        ("My games\n11-15", "line 1: 'My' is not a move"),
        ("11-15; 22-18; 15x22", "part moves with spaces"),
        ("11-15\n{oh\n22-18", "line 2: this comment's { is never closed"),
        ('11-15\n(9-13 (\n[Event "b"] ))', r"line 2: this variation's \( is never closed"),
        ("11-15 ) 22-18", "closes no variation"),
        ("[Event London]", "a tag is written"),
        ('[GameType "20"] 32-28', "another game"),
        ('[Result "1-0"] 11-15 0-1', "ends 0-1, but its Result tag says 1-0"),
        ('[SetUp "1"] 11-15', "no FEN tag"),
        ('[FEN "B:W33:B1"]', "FEN: there is no square 33"),
        ('[Event "a"]' + DOUBLE + TWO_WAYS, "line 2: this game already has another FEN"),
        ('[ForcedCapture "maybe"]', "true or false"),
        ('[Turn "-1"]', "a number of moves"),
        pytest.param("(" * 20_000, "limit on nesting", id="deep"),
        pytest.param("1x" * 20_000 + "1", "is not legal", id="long"),
    ],
)
def test_a_fault_is_refused_by_line_and_cause(text, cause):
    with pytest.raises(PdnError, match=cause) as refusal:
        read_all(text)
    assert len(str(refusal.value)) < 200


PIECES = ['[FEN "', '[Turn "', '"]', "B:W5:BK1", "11", "15", "a3", "1-0", "1.", *'-x:(){};*\\"\n 0']


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        games = read_all(text)
    except PdnError as refusal:
        assert "\n" not in str(refusal)
    else:
        assert [read_one(write_pdn(game)).moves for game in games] == [game.moves for game in games]


def test_written_pdn_has_the_required_tags_and_numbered_moves():
    game = PdnGame(position={"fen": "W:W22,32:B18,11,1"}, moves=["22x15x8", "1-6", "32-27"])
    assert write_pdn(replace(game, result="0-1", tags={"White": "house-minimax"})) == (
        '[Event "?"]\n[Site "?"]\n[Date "????.??.??"]\n[Round "?"]\n[Black "?"]\n'
        '[White "house-minimax"]\n[Result "0-1"]\n[GameType "21"]\n[SetUp "1"]\n'
        '[FEN "W:W22,32:B1,11,18"]\n\n1... 22x15x8 2. 1-6 32-27 *\n'
    )
    assert write_pdn(PdnGame(moves=MOVES, numbering="0-63")).endswith(
        '[GameType "21"]\n[Numbering "0-63"]\n\n1. 21-28 42-35 2. 28x42 49x35 *\n'
    )


def move_between(before, after):
    def leads_there(move):
        trial = before.copy()
        trial.apply(move, FastChance(0))
        return trial.key() == after.key()

    return next(filter(leads_there, before.legal()))


@pytest.mark.parametrize("numbering", NUMBERINGS)
@pytest.mark.parametrize("forced", [True, False])
def test_whole_games_come_back_from_any_turn(numbering, forced):
    options = {"forced_capture": forced}
    for seed in range(4):
        states = [state for state, *_ in playthrough(load_game("checkers"), seed, options)]
        first = 7 * seed
        played = [move_between(*pair) for pair in pairwise(states[first:])]
        position = states[first].position()
        text = write_pdn(
            PdnGame(position=position, moves=played, options=options, numbering=numbering)
        )
        game = read_one(text)
        assert (game.position, game.moves, game.options) == (position, played, options)
        assert game.result == {0: "1-0", 1: "0-1", None: "1/2-1/2"}[states[-1].result.winner]
        assert write_pdn(game) == text and max(map(len, text.split("\n\n")[1].split("\n"))) < 80


@given(st.text(alphabet='ab "“”\\[]{}\n\r;\u2013'))
@example('x"]\n[FEN "B:W5:B1')
def test_any_player_name_round_trips(name):
    game = read_one(write_pdn(PdnGame(moves=MOVES, tags={"Black": name})))
    assert (game.tags["Black"], game.moves) == (" ".join(name.split()), MOVES)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"moves": ["11-14"]}, "not a legal move"),
        ({"numbering": "1-64"}, "choose from: 1-32, 0-63"),
        ({"result": "won"}, "result cannot be"),
        ({"tags": {"My tag": ""}}, "one word"),
        ({"tags": {"Fen": "B:W5:B1"}}, "own fields"),
    ],
)
def test_a_game_that_could_not_be_read_back_is_not_written(fields, cause):
    with pytest.raises(GameError, match=cause):
        write_pdn(PdnGame(**fields))
