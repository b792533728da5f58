"""The `play` command, which opens the terminal client."""

from pathlib import Path
from typing import Annotated

import typer

from duelhall_cli.common import DEFAULT_URL, Url
from duelhall_protocol.messages import MAX_DAYS_PER_MOVE


def play(
    match: Annotated[str | None, typer.Argument(help="The id or link of a match to open.")] = None,
    url: Url = DEFAULT_URL,
    name: Annotated[
        str | None, typer.Option(help="Sign in under this name. The password is asked for.")
    ] = None,
    token: Annotated[str | None, typer.Option(help="Sign in with this token.")] = None,
    game: Annotated[str, typer.Option(help="The game to challenge the --against players to.")] = "",
    against: Annotated[
        list[str] | None, typer.Option(help="Challenge this player. Repeat it for each opponent.")
    ] = None,
    days: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_DAYS_PER_MOVE,
            help="Make the challenge one by correspondence, with so many days for each move.",
        ),
    ] = None,
) -> None:
    """Play and watch in the terminal, as a guest unless you sign in."""
    from urllib.parse import urlsplit

    from duelhall.saved_tokens import load_tokens
    from duelhall_terminal import sign_in
    from duelhall_terminal.app import Duelhall

    if (game or against or days) and not (game and against):
        raise typer.BadParameter("a challenge needs both --game and --against")
    if game and match:
        raise typer.BadParameter("give a match to open or a challenge to send, but not both")
    if token:
        token = sign_in.checked_token(url, token)
    elif name:
        token = sign_in.member_token(url, name, typer.prompt("Password", hide_input=True))
    elif person := load_tokens(url).person:
        token = sign_in.checked_token(url, person.token)
    else:
        token = sign_in.guest_token(url, Path(typer.get_app_dir("duelhall"), "guests.json"))
    match_id = match and urlsplit(match).path.rpartition("/")[2]
    app = Duelhall(url, token, match_id, game=game, opponents=against or (), days=days)
    if failure := app.run():
        raise failure
