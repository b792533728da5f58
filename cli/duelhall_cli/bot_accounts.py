"""The `bot rename` and `bot delete` commands."""

import sys
from typing import Annotated

import typer

from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, Url
from duelhall_protocol import DuelhallError

BotName = Annotated[str, typer.Argument(help="The bot's name on the server.")]


def rename(
    name: BotName,
    new_name: Annotated[str, typer.Argument(help="The name to give it.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Rename one of your bots. It keeps its tokens, ratings, history and places in contests."""
    renamed = ApiClient(url).request("PATCH", "bots", name, body={"name": new_name.strip()})["name"]
    _move_saved_token(url, name, renamed)
    print(f"{name} is renamed to {renamed}.")


def delete(
    name: BotName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")] = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Delete one of your bots permanently. Its matches stay, without its name."""
    if not yes:
        if not sys.stdin.isatty():
            raise DuelhallError(f"this deletes {name} for good; without a terminal, give --yes")
        typer.confirm(f"Delete {name} for good?", abort=True)
    ApiClient(url).request("DELETE", "bots", name)
    _move_saved_token(url, name, None)
    print(f"{name} is deleted.")


def _move_saved_token(url: str, name: str, new_name: str | None) -> None:
    """Store the bot's saved token, if there is one, under `new_name`. None deletes it."""
    from duelhall import saved_tokens

    with saved_tokens.edit_tokens(url) as tokens:
        token = tokens.bot(name)
        stale = {name.lower(), (new_name or name).lower()}
        tokens.bots = {bot: own for bot, own in tokens.bots.items() if bot.lower() not in stale}
        if token and new_name:
            tokens.bots[new_name] = token
