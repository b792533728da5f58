import random

import pytest

from duelhall_games import COMPILED, FastChance, IllegalMove, Result, load_game
from duelhall_games.checkers.constants import SQUARES, START, row_and_column

GAME = load_game("checkers")
CHANCE = FastChance(0)


def from_fen(fen, forced_capture=True, **fields):
    return GAME.from_position({"fen": fen, **fields}, {"forced_capture": forced_capture})


def after(state, *moves):
    for move in moves:
        state.apply(move, CHANCE)
    return state


def perft(state, depth):
    moves = state.moves()
    if depth == 1:
        return len(moves)
    count, child = 0, state.copy()
    for move in moves:
        child = state.copy_over(child)
        child.play(move, CHANCE)
        count += perft(child, depth - 1)
    return count


def test_move_counts_from_the_start():
    counts = [7, 49, 302, 1469, 7361, 36768, 179740, 845931][: 8 if COMPILED else 6]
    assert [perft(from_fen(START), depth + 1) for depth in range(len(counts))] == counts


SQUARE_AT = {row_and_column(square): square for square in SQUARES}


def reference_moves(pieces, seat):
    """The rules again, on rows and columns: steps and captures, each with the pieces after it."""

    def neighbours(square, piece, distance):
        row, column = row_and_column(square)
        for down in (1, -1) if piece["king"] else (1 - 2 * seat,):
            for right in (1, -1):
                near = SQUARE_AT.get((row + down, column + right))
                if far := SQUARE_AT.get((row + distance * down, column + distance * right)):
                    yield near, far

    def landed(others, square, piece):
        crowned = row_and_column(square)[0] == (0 if seat else 7)
        return {**others, square: {"seat": seat, "king": piece["king"] or crowned}}

    def jumps(path, piece, others):
        hops = [
            (over, end)
            for over, end in neighbours(path[-1], piece, 2)
            if over in others and others[over]["seat"] != seat and end not in others
        ]
        for over, end in hops:
            yield from jumps([*path, end], piece, {s: p for s, p in others.items() if s != over})
        if len(path) > 1 and not hops:
            yield "x".join(map(str, path)), landed(others, path[-1], piece)

    steps, captures = {}, {}
    for start, piece in pieces.items():
        if piece["seat"] == seat:
            others = {square: other for square, other in pieces.items() if square != start}
            captures.update(jumps([start], piece, others))
            for end, _ in neighbours(start, piece, 1):
                if end not in others:
                    steps[f"{start}-{end}"] = landed(others, end, piece)
    return steps, captures


def pieces_of(state):
    view = GAME.view(state.position(), None, GAME.options())
    return {int(square): piece for square, piece in view["pieces"].items()}


@pytest.mark.parametrize("forced", [True, False])
def test_any_position_plays_as_a_plain_statement_of_the_rules_does(forced):
    rng = random.Random(0)
    for _ in range(300):
        squares = rng.sample(SQUARES, rng.randint(2, 26))
        entries = [rng.choice(["", "K"]) + str(square) for square in squares]
        cut = rng.randrange(1, len(entries))
        fen = f"{rng.choice('BW')}:W{','.join(entries[:cut])}:B{','.join(entries[cut:])}"
        state = from_fen(fen, forced)
        steps, captures = reference_moves(pieces_of(state), state.to_move)
        expected = captures if forced and captures else captures | steps
        assert {m: pieces_of(after(state.copy(), m)) for m in state.legal()} == expected, fen
        assert state.is_quiet() == (not (forced and captures))
        assert (state.result is None) == bool(expected)


def test_black_is_seat_0_and_opens():
    state = GAME.new_state(GAME.options(), [None, None], CHANCE)
    assert state.to_move == 0
    assert set(state.legal()) == {"9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16"}


def test_a_capture_tells_each_hop_and_a_crowned_man_stops():
    state = from_fen("W:W18:BK15,7,6")
    assert state.legal() == ["18x11x2"]
    assert state.apply("18x11x2", CHANCE) == [
        {"type": "hop", "seat": 1, "from": 18, "to": 11, "king": False},
        {"type": "capture", "seat": 1, "square": 15, "king": True},
        {"type": "hop", "seat": 1, "from": 11, "to": 2, "king": False},
        {"type": "capture", "seat": 1, "square": 7, "king": False},
        {"type": "crown", "seat": 1, "square": 2},
    ]
    assert state.position()["fen"] == "B:WK2:B6"
    assert from_fen("W:WK18:BK15,7,6").legal() == ["18x11x2x9"]


def test_a_king_may_jump_round_to_its_own_square():
    state = from_fen("B:W6,7,14,15,32:BK2")
    assert set(state.legal()) == {"2x9x18x11x2", "2x11x18x9x2"}
    events = state.apply("2x9x18x11x2", CHANCE)
    assert state.position()["fen"] == "W:W32:BK2"
    assert [event["type"] for event in events] == ["hop", "capture"] * 4


def test_the_longest_capture_takes_nine_pieces():
    state = from_fen("B:W6,7,8,14,15,16,22,23,24:BK4")
    longest = max(state.legal(), key=len)
    assert longest.count("x") == 9
    assert after(state, longest).result == Result(0, "no-pieces")


def test_an_optional_capture_may_be_declined_but_not_broken_off():
    state = from_fen("W:W22:B18,11", forced_capture=False)
    assert state.legal() == ["22x15x8", "22-17"] and not state.info()["must_capture"]
    assert from_fen("W:W22:B18,11").info()["must_capture"]
    (broken_off,), (step,) = from_fen("W:W22:B18").moves(), state.moves()[1:]
    for position, move in [(state, broken_off), (from_fen("W:W22:B18,11"), step)]:
        with pytest.raises(IllegalMove):
            position.play(move, CHANCE)


def test_captures_and_then_crownings_are_listed_first():
    assert from_fen("B:W14:B1,9,28", forced_capture=False).legal()[:2] == ["9x18", "28-32"]


@pytest.mark.parametrize(
    ("fen", "result"),
    [
        ("B:W5:B", (1, "no-pieces")),
        ("W:W5:B", (1, "no-pieces")),
        ("W:W5:B1", (0, "no-moves")),
        ("B:W5:B1", None),
    ],
)
def test_a_player_without_a_piece_or_a_move_has_lost(fen, result):
    assert from_fen(fen).result == result


def test_forty_moves_each_by_kings_alone_are_a_draw():
    state = after(from_fen("B:WK32:BK1"), *(["1-5", "32-28", "5-1", "28-32"] * 20)[:-1])
    assert (state.result, state.info()["moves_to_draw"]) == (None, 1)
    assert after(state, "28-32").result == Result(None, "forty-moves")


@pytest.mark.parametrize(("fen", "move"), [("B:WK32:B1", "1-5"), ("B:WK32,6:BK1", "1x10")])
def test_a_mans_move_or_a_capture_starts_the_count_again(fen, move):
    assert after(from_fen(fen, quiet_moves=79), move).info()["moves_to_draw"] == 80


def test_a_win_on_the_last_move_counts():
    assert after(from_fen("B:W5:BK6", quiet_moves=79), "6-1").result == Result(0, "no-moves")


def test_every_part_of_a_state_is_in_its_key():
    states = [
        from_fen(fen) for fen in ["B:W20:B1", "W:W20:B1", "B:W1:B20", "B:WK20:B1", "B:W20:BK1"]
    ]
    states += [from_fen("B:W20:B1", **one) for one in [{"turn": 1}, {"quiet_moves": 1}]]
    assert len({state.key() for state in [*states, from_fen("B:W20:B1", False)]}) == 8
