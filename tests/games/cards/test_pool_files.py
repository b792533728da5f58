import csv
import io
from importlib.resources import files

import pytest

from duelhall_games import BadRules, load_game
from duelhall_games.cards.pool_files import pool_text, read_pool

BATTLE, ARCOMAGE = load_game("token-battle"), load_game("arcomage")
both_games = pytest.mark.parametrize("game", [BATTLE, ARCOMAGE], ids=lambda game: game.id)


def edited(game, old, new):
    text = pool_text(game)
    assert old in text
    return text.replace(old, new, 1).encode()


@both_games
def test_a_pool_comes_back_as_the_same_rules_however_it_was_saved(game):
    rows = list(csv.reader(pool_text(game).lstrip("\ufeff").splitlines()))
    upper_case = [[cell.upper() if cell != row[1] else cell for cell in row] for row in rows]
    reversed_columns = [[*row[::-1], "a note"] for row in upper_case]
    csv.writer(semicolons := io.StringIO(), delimiter=";").writerows(
        [["My cards"], [], *reversed_columns, [""] * 8]
    )
    shipped = files(type(game).__module__.rpartition(".")[0]).joinpath("cards.csv").read_bytes()
    for content in (pool_text(game).encode(), semicolons.getvalue().encode(), shipped):
        assert read_pool(game, content).rules_hash == game.rules_hash


@pytest.mark.parametrize("three", ["3.00", '"3,0"', "+3", "3.00E+00"])
def test_a_number_is_read_as_a_spreadsheet_formats_it(three):
    assert read_pool(BATTLE, edited(BATTLE, "Strike,3", f"Strike,{three}")).rules == BATTLE.rules


def test_a_name_like_a_formula_goes_out_as_text_and_comes_back_whole():
    game = read_pool(BATTLE, edited(BATTLE, "Row Strike", "=Row"))
    assert (
        "'=Row" in pool_text(game)
        and read_pool(BATTLE, pool_text(game).encode()).rules == game.rules
    )


@pytest.mark.parametrize(
    ("game", "old", "new", "cause"),
    [
        (BATTLE, "Strike,3", "Strike,three", "row 2, column value: 'three' is not a whole number"),
        (BATTLE, "Strike,3", "Strike,2.5", "row 2, column value"),
        (BATTLE, "Strike,3", "Strike,1.000", "row 2, column value"),
        (BATTLE, "Strike,3", "Strike,0", "from 1 to"),
        (BATTLE, "strike,column", "strike,colum", "row 3, column area: 'colum' is not one of"),
        (BATTLE, "row,yes", "row,", "row 2, column opener"),
        (BATTLE, "strike-column", "strike-row", "row 3, column id: strike-row is in row 2 too"),
        (BATTLE, "strike-column", "strike column", "row 3, column id"),
        (BATTLE, "ability,", "skill,", "lacks columns that Token Battle needs: ability"),
        (
            ARCOMAGE,
            "both.bricks -8",
            "both.briks -8",
            "row 2, column effect: 'both.briks -8' is not",
        ),
        (ARCOMAGE, "bricks,0,1", "bricks,0,101", "row 2, column copies"),
        (ARCOMAGE, "-8,", "-8,cursed", "row 2, column flags"),
    ],
)
def test_a_bad_pool_is_refused_by_row_and_column(game, old, new, cause):
    with pytest.raises(BadRules, match=cause):
        read_pool(game, edited(game, old, new))


def test_a_pool_is_refused_for_too_few_or_too_many_cards():
    header, *rows = pool_text(BATTLE).splitlines()
    many = [f"card-{number},Card,1,plain,none,none,yes" for number in range(251)]
    for some, cause in [([], "needs 20 cards"), (rows[:19], "needs 20 cards"), (many, "250 cards")]:
        with pytest.raises(BadRules, match=cause):
            read_pool(BATTLE, "\n".join([header, *some]).encode())
    with pytest.raises(BadRules, match="no cards"):
        pool_text(load_game("checkers"))


def test_a_pool_without_a_starter_card_gets_a_legal_starter_deck():
    gone = BATTLE.decks.starter()[0][0]
    game = BATTLE.with_cards([card for card in BATTLE.rules["cards"] if card["id"] != gone])
    assert game.decks.problems(game.decks.starter()) == [] and game.ratios() is None
