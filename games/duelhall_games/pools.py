"""A game's cards as a designer edits them: in a spreadsheet."""

import re
from collections.abc import Iterator

from duelhall_games.checking import MOST_CARDS
from duelhall_games.contract import Game
from duelhall_games.errors import BadRules, BadSheet
from duelhall_games.spreadsheet_reading import read_sheet
from duelhall_games.spreadsheets import sheet_text
from duelhall_games.values import Json

MOST_BYTES = 256 * 1024


def pool_text(game: Game) -> str:
    _check_has_cards(game)
    rows = ({name: _cell(value) for name, value in card.items()} for card in game.rules["cards"])
    return sheet_text(list(game.card_columns), rows)


def read_pool(game: Game, content: bytes) -> Game:
    """Returns `game` with the cards of a CSV or .xlsx file in place of its own.

    Raises `BadRules`, which names the row and the column at fault.
    """
    _check_has_cards(game)
    if len(content) > MOST_BYTES:
        raise BadRules(f"the limit on a pool is {MOST_BYTES} bytes")
    cards: list[Json] = []
    rows: dict[object, int] = {}
    try:
        for row, cells in _rows(game, content):
            cards.append(
                card := {name: _read(game, row, name, cells[name]) for name in game.card_columns}
            )
            if rows.setdefault(card["id"], row) != row:
                raise BadRules(
                    f"row {row}, column id: {card['id']} is in row {rows[card['id']]} too"
                )
            if len(cards) > MOST_CARDS:
                raise BadRules(f"row {row}: the limit on a pool is {MOST_CARDS} cards")
    except BadSheet as problem:
        raise BadRules(str(problem)) from None
    try:
        return game.with_cards(cards)
    except BadRules as problem:
        raise BadRules(str(problem).removeprefix("rules.cards: ")) from None


def _rows(game: Game, content: bytes) -> Iterator[tuple[int, dict[str, str]]]:
    """Yields each row's number, and its cells by the name of their column."""
    sheet = read_sheet(content, lambda heading: _column_name(heading) in game.card_columns)
    names = [_column_name(heading) for heading in sheet.header]
    if missing := [name for name in game.card_columns if name not in names]:
        raise BadSheet(f"the header lacks columns that {game.title} needs: {', '.join(missing)}")
    if twice := [name for name in game.card_columns if names.count(name) > 1]:
        raise BadSheet(f"the header has the column {twice[0]} twice; keep one")
    places = {name: names.index(name) for name in game.card_columns}
    for row in sheet.rows:
        row.check_reaches(places.values())
        yield row.number, {name: row.cells[place] for name, place in places.items()}


def _column_name(heading: str) -> str:
    return re.sub(r"[\s_.:*-]", "", heading.casefold())


def _check_has_cards(game: Game) -> None:
    if not game.card_columns:
        raise BadRules(f"{game.title} has no cards")


def _read(game: Game, row: int, column: str, cell: str) -> object:
    try:
        return game.card_columns[column](cell)
    except ValueError as problem:
        raise BadRules(f"row {row}, column {column}: {problem}") from None


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(value) if isinstance(value, list) else value
