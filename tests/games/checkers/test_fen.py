import pytest

from duelhall_games import BadPosition, load_game


def from_fen(fen):
    return load_game("checkers").from_position({"fen": fen}, {"forced_capture": True})


@pytest.mark.parametrize(
    "fen",
    ["W:W21,22,23,K30:BK1,K2", "W:BK1-2:WK30,21-23.", " w : w21-23, k30 : bK01,K2 . "],
)
def test_a_fen_may_be_spelled_in_many_ways(fen):
    assert from_fen(fen).position() == {
        "fen": "W:W21,22,23,K30:BK1,K2",
        "turn": 0,
        "quiet_moves": 0,
    }


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "side to move"),
        ("X:W1:B2", "side to move"),
        ("B:W1", "one list of pieces for W and one for B"),
        ("B:W1:W2", "one list of pieces for W and one for B"),
        ("B:W1:B33", "no square 33"),
        ("B:W0:B3", "no square 0"),
        ("B:W1-5:B5", "square 5 is listed twice"),
        ("B:W9-5:B1", "runs backwards"),
        ("B:W1,,2:B3", "not a piece"),
        ("B:W\N{ARABIC-INDIC DIGIT ONE}:B3", "not a piece"),
        pytest.param("B:W1:B" + "9" * 5000, "at most 1000", id="long"),
    ],
)
def test_a_bad_fen_is_refused_by_cause(fen, cause):
    with pytest.raises(BadPosition, match=f"position.fen: .*{cause}"):
        from_fen(fen)
