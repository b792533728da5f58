"""The `admin` commands, with which an operator manages a running server over HTTP."""

from typing import Annotated, Literal

import typer

from duelhall_cli.admin import accounts, ladders, matches, pools, rosters, runners, tournaments
from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.printing import local_time, print_json

app = typer.Typer(help="Manage a running server. Sign in as an operator with `login` first.")
app.add_typer(ladders.app, name="ladder")
app.add_typer(tournaments.app, name="tournament")
app.add_typer(accounts.app, name="account")
app.add_typer(matches.app, name="match")
app.add_typer(pools.app, name="pool")
app.add_typer(rosters.app, name="roster")
app.add_typer(runners.app, name="runner")


@app.command()
def registration(
    mode: Annotated[
        Literal["open", "invitation", "closed"] | None,
        typer.Argument(help="The mode to set. Leave it out to show the current one."),
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Show or set who can create an account."""
    if mode:
        ApiClient(url).request("PUT", "admin", "registration", body={"registration": mode})
    policy = ApiClient(url).request("GET", "registration")
    print(f"Registration: {policy['registration']}")
    if policy["private"]:
        print("Only members can see this server.")


@app.command()
def log(
    limit: Annotated[int, typer.Option(min=1, help="The most entries to list.")] = 50,
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """List what operators have done, newest first."""
    actions = ApiClient(url).fetch_list("admin", "actions", limit=limit)
    if as_json:
        print_json({"actions": actions})
        return
    for action in actions:
        print(f"{local_time(action['done_at'])}  {action['sentence']}")
