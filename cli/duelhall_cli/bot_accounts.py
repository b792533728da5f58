"""`bot rename` and `bot delete`."""

import sys
from typing import Annotated

import typer

from duelhall_cli.common import DEFAULT_URL, Url
from duelhall_cli.remote import Remote
from duelhall_protocol import DuelhallError

Name = Annotated[str, typer.Argument(help="Its name on the server.")]


def rename(name: Name, new_name: str, url: Url = DEFAULT_URL) -> None:
    """Rename a bot of yours. It keeps its tokens, ratings, history and places in contests."""
    renamed = Remote(url).ask("PATCH", "bots", name, body={"name": new_name.strip()})["name"]
    _move_saved_token(url, name, renamed)
    print(f"{name} is renamed to {renamed}.")


def delete(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Delete a bot of yours for good. Its matches stay, without its name."""
    if not yes:
        if not sys.stdin.isatty():
            raise DuelhallError(f"this deletes {name} for good; without a terminal, give --yes")
        typer.confirm(f"Delete {name} for good?", abort=True)
    Remote(url).ask("DELETE", "bots", name)
    _move_saved_token(url, name, None)
    print(f"{name} is deleted.")


def _move_saved_token(url: str, name: str, new_name: str | None) -> None:
    """Saves the bot's token, if this machine has one, under its new name. None forgets it."""
    from duelhall import saved_tokens

    with saved_tokens.changing(url) as tokens:
        token = tokens.bot(name)
        stale = {name.lower(), (new_name or name).lower()}
        tokens.bots = {bot: own for bot, own in tokens.bots.items() if bot.lower() not in stale}
        if token and new_name:
            tokens.bots[new_name] = token
