"""`admin pool`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from duelhall_cli.admin.rosters import GivenCodePage
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.lab.shared import GameId, game_with
from duelhall_cli.printing import print_json, print_table
from duelhall_cli.remote import Conflict, Remote
from duelhall_protocol import DuelhallError

app = typer.Typer(help="Put a designer's cards on the server.")


@app.command()
def load(
    game: GameId,
    name: Annotated[str, Argument(help="Your name for it, such as spring.")],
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
    code_page: GivenCodePage = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Offer a pool in the sandbox and in unrated challenges."""
    from duelhall_games.cards.pool_files import pool_text
    from duelhall_lab.balance.decks import read_ratios

    is_run = cards.is_dir()
    edited, ratios = read_ratios(
        game_with(game, None if is_run else cards, code_page), cards if is_run else None
    )
    body = {"cards": pool_text(edited), "ratios": ratios and ratios.model_dump()}
    remote, route = Remote(url), ("admin", "pools", game, name)
    try:
        effect = remote.ask("PUT", *route, body=body | {"replace": replace})
    except Conflict as conflict:
        _confirm_replacing(conflict.message.partition(";")[0])
        effect = remote.ask("PUT", *route, body=body | {"replace": True})
    print(f"{name} has {effect['cards']} cards. As the default it would break {_broken(effect)}.")


@app.command()
def default(
    game: GameId, name: Annotated[str, Argument(help="Or `shipped`.")], url: Url = DEFAULT_URL
) -> None:
    """Play all new matches with a pool. Decks that it breaks are flagged, and kept."""
    effect = Remote(url).ask("POST", "admin", "pools", game, name, "default")
    print(f"{name} is the default of {game}. That breaks {_broken(effect)}.")


@app.command()
def export(game: GameId, name: str, url: Url = DEFAULT_URL) -> None:
    """Print a pool's cards as CSV."""
    Remote(url).print("games", game, "cards", pool=name)


@app.command()
def remove(game: GameId, name: str, url: Url = DEFAULT_URL) -> None:
    """Stop offering a pool. Its matches still replay."""
    Remote(url).ask("DELETE", "admin", "pools", game, name)
    print(f"{name} is removed.")


@app.command("list")
def list_pools(as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """Each game's pools."""
    rows = [
        {"game": game["id"], "name": name, "default": name == game["pool"], "rules": rules}
        for game in Remote(url).ask("GET", "games")["games"]
        for name, rules in game["pools"].items()
    ]
    if as_json:
        print_json({"pools": rows})
    else:
        print_table(["game", "name", "default", "rules"], rows)


def _confirm_replacing(conflict: str) -> None:
    if not sys.stdin.isatty():
        raise DuelhallError(f"{conflict}; choose another name, or add --replace")
    if not typer.confirm(f"{conflict}. Replace it?", err=True):
        raise DuelhallError("nothing was loaded")


def _broken(effect: dict[str, Any]) -> str:
    return f"{effect['broken_decks']} saved decks"
