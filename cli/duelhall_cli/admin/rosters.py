"""`admin roster`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.printing import print_json, print_table
from duelhall_cli.remote import Remote
from duelhall_protocol import DuelhallError

app = typer.Typer(help="Turn a class list into invitations.")

Format = Annotated[Literal["table", "csv"], Option("--format", help="CSV has each one's link.")]


@app.command("import")
def import_roster(
    group: Annotated[str, Argument(help="Your name for it, such as cs101.")],
    file: Annotated[
        Path, Argument(exists=True, dir_okay=False, help="CSV with name, email or id.")
    ],
    form: Format = "table",
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Make an invitation for each person who is new to the group, and show the whole group."""
    from duelhall_server.accounts.rosters import MOST_BYTES

    if file.stat().st_size > MOST_BYTES:
        raise DuelhallError(f"{file}: the limit on a roster is {MOST_BYTES} bytes")
    answer = Remote(url).ask("POST", "admin", "groups", group, body=file.read_bytes())
    print(
        f"{answer['added']} new invitations; {group} has {len(answer['people'])}.", file=sys.stderr
    )
    show(group, form, as_json, url)


@app.command()
def show(
    group: Annotated[str | None, Argument(show_default="a list of the groups")] = None,
    form: Format = "table",
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Each person's invitation or, once it has been used, their account."""
    route = ["admin", "groups", *([group] if group else [])]
    if group and form == "csv" and not as_json:
        Remote(url).print(*route, "export")
        return
    answer = Remote(url).ask("GET", *route)
    if as_json:
        print_json(answer)
    elif group:
        print_table(["id", "name", "email", "reference", "invitation", "account"], answer["people"])
    else:
        print_table(["name", "people", "joined"], answer["groups"])


@app.command()
def remove(
    group: str,
    member: Annotated[int, Argument(metavar="ID", help="As `show` gives it.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Withdraw an invitation, or take its account out of the group."""
    Remote(url).ask("DELETE", "admin", "groups", group, str(member))
    print(f"Removed from {group}.")
