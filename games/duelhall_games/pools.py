"""A game's cards as a designer edits them: in a spreadsheet."""

from duelhall_games.checking import MOST_CARDS
from duelhall_games.contract import Game
from duelhall_games.errors import BadRules, BadSheet
from duelhall_games.spreadsheets import read_sheet, sheet_text
from duelhall_games.values import Json

MOST_BYTES = 256 * 1024


def pool_text(game: Game) -> str:
    _check_has_cards(game)
    rows = ({name: _cell(value) for name, value in card.items()} for card in game.rules["cards"])
    return sheet_text(list(game.card_columns), rows)


def read_pool(game: Game, content: bytes) -> Game:
    """`game` with these cards in place of its own; else `BadRules`, by row and column."""
    _check_has_cards(game)
    if len(content) > MOST_BYTES:
        raise BadRules(f"the limit on a pool is {MOST_BYTES} bytes")
    cards: list[Json] = []
    rows: dict[object, int] = {}
    try:
        for row, cells in read_sheet(content, {name: name for name in game.card_columns}):
            if missing := [name for name in game.card_columns if name not in cells]:
                raise BadRules(
                    f"the header lacks columns that {game.title} needs: {', '.join(missing)}"
                )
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
