"""One bad game never hides the others of a PDN file."""

import pytest

from duelhall_games.checkers.pdn import PdnError, StrayTextError, read_pdn

FIRST = '[Event "a"]\n1. 11-15 {good} 23-19 *\n\n'
LAST = '\n\n[Event "c"]\n[Black "Quill"]\n1. 9-14 {also good} (1. 9-13) 22-17 *\n'
TWO_ROUTES = '[FEN "B:W14,15,18,22,23:B10"]\n'


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('[Event "b"]\n1. 11-18 *', "line 5: '11-18' is not legal"),
        ('[Event "b"]\n1. 11-15 resigns', "line 5: 'resigns' is not a move"),
        ('[Event "b"]\n1. 11-15 oops 22-18 *', "line 5: 'oops' is not a move"),
        ('[Event "b"]\n1. 11-15 {never closed 22-18 *', "line 5: this comment's {"),
        ('[Event "b"]\n1. 11-15 (9-13 22-18 *', "line 5: this variation's ("),
        ('[Event "b"]\n1. 11-15 ) *', "line 5: this ) closes no"),
        ('[Event "b"]\n[Site London]\n[Black "x"]\n1. 11-15 *', "line 5: a tag is written"),
        ('[Event "b (2]\n[Black "x"]\n1. 11-15 *', "line 4: a tag is written"),
        ('[Event "b"]\n[FEN "B:W33:B1"]', "line 5: FEN"),
        ('[Event "b"]\n[GameType "20"]\n32-28 *', "line 5: GameType"),
        ('[Event "b"]\n[Result "1-0"] 11-15 0-1', "line 5: the game ends 0-1"),
        pytest.param('[Event "b"]\n' + "x" * 100_001, "line 5: the limit on a line", id="long"),
        pytest.param('[Event "b"]\n' + "(" * 300, "line 5: the limit on nesting", id="deep"),
        pytest.param('[Event "b"]\n' + "1-5 " * 20_001, "line 5: the limit on a game", id="many"),
    ],
)
def test_the_games_around_a_bad_one_are_read(bad, cause):
    first, fault, last = read_pdn(FIRST + bad + LAST)
    assert (first.moves, last.moves) == (["11-15", "23-19"], ["9-14", "22-17"])
    assert last.tags == {"Event": "c", "Black": "Quill"}
    assert type(fault) is PdnError and str(fault).startswith(cause)


@pytest.mark.parametrize("mistake", ["11-18", "11-15 {oh", "11-15 (9-13"])
def test_games_without_tags_survive_a_bad_one_too(mistake):
    fault, game = read_pdn(f"1. {mistake} *\n\n1. 9-14 *")
    assert isinstance(fault, PdnError) and game.moves == ["9-14"]


def test_a_title_above_the_games_is_no_game():
    title, game = read_pdn("Games of the club\n" + FIRST)
    assert isinstance(title, StrayTextError) and game.tags == {"Event": "a"}


def test_a_header_that_repeats_its_first_tag_is_one_game():
    header = '[Event "Club"]\n[Black "Quill"]\n[White "Varga"]\n'
    (game,) = read_pdn(header + '[Event "Board 2"]\n\n1. 11-15 23-19 *')
    assert (game.tags["Black"], game.tags["White"], len(game.moves)) == ("Quill", "Varga", 2)
    for following in (header, '\n[Event "Next"]\n'):
        forfeit, played = read_pdn(header + following + "1. 11-15 *")
        assert (forfeit.moves, played.moves) == ([], ["11-15"])


def test_later_moves_settle_which_way_a_capture_went():
    for reply, route in [("18-14", "10x17x26"), ("14-9", "10x19x26")]:
        (game,) = read_pdn(f"{TWO_ROUTES}1. 10x26 {reply} *")
        assert game.moves == [route, reply]
    (ambiguous,) = read_pdn(f"{TWO_ROUTES}1. 10x26 *")
    assert "line 2: '10x26' could be 10x17x26 or 10x19x26" in str(ambiguous)
