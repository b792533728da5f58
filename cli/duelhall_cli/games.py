"""The command `games`, which lists the games that are installed here."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from duelhall_cli.common import AsJson
from duelhall_cli.printing import print_json, print_table

if TYPE_CHECKING:
    from duelhall_games import Game


def games(
    game: Annotated[
        str | None, Argument(help="A game's id, to show the values of its options.")
    ] = None,
    with_all: Annotated[
        bool, Option("--all", help="Add OpenSpiel's games, and why some cannot be played.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the games that are installed here, with their seats and options."""
    from duelhall_games import all_game_ids, game_ids, load_game, spiel

    if with_all:
        spiel.check_installed()
    ids = [game] if game else all_game_ids() if with_all else game_ids()
    found = [load_game(each) for each in ids]
    refusals = spiel.refusals() if with_all and not game else {}
    refused = [{"id": each, "cause": cause} for each, cause in refusals.items()]
    if as_json:
        print_json({"games": [_described(each) for each in found], "refused": refused})
        return
    print_table(["id", "title", "seats", "searchable", "options"], map(_row, found))
    if game:
        _print_options(found[0])
    elif with_all:
        print("\nThese cannot be played:")
        print_table(["id", "cause"], refused)
    else:
        print("\nAdd --all for OpenSpiel's games, which need the extra `openspiel`.")


def _described(game: "Game") -> dict[str, Any]:
    return {
        "id": game.id,
        "title": game.title,
        "seats": game.seats._asdict(),
        "searchable": game.can_sample,
        "options": {name: list(values) for name, values in game.option_choices().items()},
    }


def _row(game: "Game") -> dict[str, Any]:
    return {**_described(game), "seats": str(game.seats), "options": list(game.option_choices())}


def _print_options(game: "Game") -> None:
    for name, values in game.option_choices().items():
        default, *others = (str(v).lower() if isinstance(v, bool) else str(v) for v in values)
        print(f"  {name}: {', '.join([f'{default} (default)', *others])}")
