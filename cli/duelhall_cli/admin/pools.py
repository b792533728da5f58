"""The `admin pool` commands."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from duelhall_cli.admin.rosters import CodePageFlag
from duelhall_cli.api_client import ApiClient, ConflictError
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.lab.shared import GameId, game_with
from duelhall_cli.printing import print_listing
from duelhall_protocol import DuelhallError

app = typer.Typer(help="Manage the card pools that the server offers.")


@app.command()
def load(
    game: GameId,
    name: Annotated[str, Argument(help="A name for the pool, such as spring.")],
    cards: Annotated[
        Path,
        Argument(
            exists=True,
            help="A CSV or .xlsx file, or a `lab balance` folder, which adds its ratios.",
        ),
    ],
    replace: Annotated[
        bool, Option("--replace", help="Replace another pool of this name without asking.")
    ] = False,
    code_page: CodePageFlag = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Upload a card pool, and offer it in the sandbox and in unrated challenges."""
    from duelhall_games.cards.pool_files import pool_text
    from duelhall_lab.balance.decks import read_ratios

    is_run = cards.is_dir()
    edited, ratios = read_ratios(
        game_with(game, None if is_run else cards, code_page), cards if is_run else None
    )
    body = {"cards": pool_text(edited), "ratios": ratios and ratios.model_dump()}
    api, route = ApiClient(url), ("admin", "pools", game, name)
    try:
        effect = api.request("PUT", *route, body=body | {"replace": replace})
    except ConflictError as conflict:
        _confirm_replacing(conflict.message.partition(";")[0])
        effect = api.request("PUT", *route, body=body | {"replace": True})
    broken = f"{effect['broken_decks']} saved decks"
    print(f"{name} has {effect['cards']} cards. As the default it would break {broken}.")


@app.command()
def default(
    game: GameId,
    name: Annotated[str, Argument(help="The pool's name, or `shipped` for the game's own.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Use a pool for all new matches. Decks that it makes illegal are flagged and kept."""
    effect = ApiClient(url).request("POST", "admin", "pools", game, name, "default")
    print(f"{name} is the default of {game}. That breaks {effect['broken_decks']} saved decks.")


@app.command()
def export(
    game: GameId,
    name: Annotated[str, typer.Argument(help="The pool's name.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Print a pool's cards as CSV."""
    ApiClient(url).download("games", game, "cards", pool=name)


@app.command()
def remove(
    game: GameId,
    name: Annotated[str, typer.Argument(help="The pool's name.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Stop offering a pool. Its matches can still be replayed."""
    ApiClient(url).request("DELETE", "admin", "pools", game, name)
    print(f"{name} is removed.")


@app.command("list")
def list_pools(as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """List each game's pools."""
    rows = [
        {"game": game["id"], "name": name, "default": name == game["pool"], "rules": rules}
        for game in ApiClient(url).request("GET", "games")["games"]
        for name, rules in game["pools"].items()
    ]
    print_listing(as_json, {"pools": rows}, ["game", "name", "default", "rules"], rows)


def _confirm_replacing(conflict: str) -> None:
    if not sys.stdin.isatty():
        raise DuelhallError(f"{conflict}; choose another name, or add --replace")
    if not typer.confirm(f"{conflict}. Replace it?", err=True):
        raise DuelhallError("nothing was loaded")
