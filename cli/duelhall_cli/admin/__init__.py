"""`admin`: an operator's commands, which go to a running server over HTTP."""

from typing import Annotated, Literal

import typer

from duelhall_cli.admin import accounts, ladders, matches, pools, rosters, tournaments
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.printing import local_time, print_json
from duelhall_cli.remote import Remote

app = typer.Typer(help="Run a server while it is up. Sign in as an operator with `login` first.")
app.add_typer(ladders.app, name="ladder")
app.add_typer(tournaments.app, name="tournament")
app.add_typer(accounts.app, name="account")
app.add_typer(matches.app, name="match")
app.add_typer(pools.app, name="pool")
app.add_typer(rosters.app, name="roster")


@app.command()
def registration(
    mode: Annotated[Literal["open", "invitation", "closed"] | None, typer.Argument()] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Show or set who can make an account."""
    if mode:
        Remote(url).ask("PUT", "admin", "registration", body={"registration": mode})
    policy = Remote(url).ask("GET", "registration")
    print(f"Registration: {policy['registration']}")
    if policy["private"]:
        print("Only members can see this server.")


@app.command()
def log(
    limit: Annotated[int, typer.Option(min=1)] = 50, as_json: AsJson = False, url: Url = DEFAULT_URL
) -> None:
    """What operators have done, newest first."""
    actions = Remote(url).pages("admin", "actions", limit=limit)
    if as_json:
        print_json({"actions": actions})
        return
    for action in actions:
        print(f"{local_time(action['done_at'])}  {action['sentence']}")
