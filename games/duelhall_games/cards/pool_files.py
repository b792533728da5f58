"""Exports a game's cards as a spreadsheet, and reads an edited one back."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from duelhall_games.cards.columns import OptionalColumn
from duelhall_games.contract import Game
from duelhall_games.errors import BadRules, SheetError
from duelhall_games.spreadsheets import Sheet, read_sheet, sheet_text
from duelhall_games.validation import MAX_CARDS
from duelhall_games.values import Json

MAX_POOL_BYTES = 256 * 1024


class PoolFile(NamedTuple):
    """A game with the cards of a file, and how that file was decoded."""

    game: Game
    code_page: str | None
    """The code page that was used. None for Unicode, plain ASCII and workbooks."""


def pool_text(game: Game) -> str:
    """Return the game's cards as CSV, without the optional columns that no card uses.

    Raises `BadRules` if the game has no cards.
    """
    _check_has_cards(game)
    cards = game.rules["cards"]
    names = [name for name in game.card_columns if any(name in card for card in cards)]
    rows = ({name: _cell(card.get(name, "")) for name in names} for card in cards)
    return sheet_text(names, rows)


def read_pool(game: Game, content: bytes) -> Game:
    return read_pool_file(game, content).game


def read_pool_file(game: Game, content: bytes, code_page: str | None = None) -> PoolFile:
    """Return `game` with the cards of a CSV or .xlsx file in place of its own.

    Raises `BadRules`, which names the row and the column at fault.
    """
    _check_has_cards(game)
    if len(content) > MAX_POOL_BYTES:
        raise BadRules(f"the limit on a pool is {MAX_POOL_BYTES} bytes")
    cards: list[Json] = []
    rows: dict[object, int] = {}
    known = {_column_name(name) for name in game.card_columns}
    try:
        sheet = read_sheet(content, lambda text: _column_name(text) in known, code_page)
        for row, cells in _rows(game, sheet):
            card: Json = {name: _read(game, row, name, cell) for name, cell in cells.items()}
            cards.append(card)
            if (first := rows.setdefault(card["id"], row)) != row:
                raise BadRules(f"row {row}, column id: {card['id']} is in row {first} too")
            if len(cards) > MAX_CARDS:
                raise BadRules(f"row {row}: the limit on a pool is {MAX_CARDS} cards")
    except SheetError as problem:
        raise BadRules(str(problem)) from None
    try:
        return PoolFile(game.with_cards(cards), sheet.code_page)
    except BadRules as problem:
        raise BadRules(str(problem).removeprefix("rules.cards: ")) from None


def _rows(game: Game, sheet: Sheet) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's number, and its cells by the name of their column.

    The blank or missing cells of optional columns are left out.
    """
    known = {_column_name(name): name for name in game.card_columns}
    names = [known.get(_column_name(heading)) for heading in sheet.header]
    required = [
        name for name, read in game.card_columns.items() if not isinstance(read, OptionalColumn)
    ]
    if missing := [name for name in required if name not in names]:
        raise SheetError(f"the header lacks columns that {game.title} needs: {', '.join(missing)}")
    if twice := [name for name in game.card_columns if names.count(name) > 1]:
        raise SheetError(f"the header has the column {twice[0]} twice; keep one")
    places = {name: names.index(name) for name in game.card_columns if name in names}
    for row in sheet.rows:
        row.check_reaches(places[name] for name in required)
        cells = {name: row.cells[place] for name, place in places.items() if place < len(row.cells)}
        yield row.number, {name: cell for name, cell in cells.items() if cell or name in required}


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
