"""The `admin match` commands."""

import sys
from typing import Annotated

import typer

from duelhall_cli.admin.flags import Reason
from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.history import match_row
from duelhall_cli.printing import print_json, print_table

app = typer.Typer(help="Find matches, and abort or void them.")

Ids = Annotated[
    list[str], typer.Argument(metavar="MATCH...", help="Match ids, as `list` shows them.")
]


@app.command("list")
def list_matches(
    search: Annotated[
        str, typer.Argument(help="Part of a player's name, or of a roster's name, email or id.")
    ] = "",
    limit: Annotated[
        int, typer.Option(min=1, max=200, help="The most finished matches to list.")
    ] = 50,
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """List running and finished matches, newest first. A person's include their bots'."""
    found = ApiClient(url).request("GET", "admin", "matches", search=search, limit=limit)
    if as_json:
        print_json(found)
        return
    people = found["roster_names"]
    rows = (
        match_row(match)
        | {"players": [f"{p} ({people[p]})" if p in people else p for p in match["players"]]}
        for match in found["running"] + found["matches"]
    )
    print_table(["id", "finished_at", "game", "players", "winner", "reason", "event"], rows)
    if found["next"]:
        print(f"These are the newest {limit}; see --limit.", file=sys.stderr)


@app.command()
def abort(matches: Ids, reason: Reason, url: Url = DEFAULT_URL) -> None:
    """End running matches without a winner. They are not rated."""
    for match in matches:
        ApiClient(url).request("POST", "admin", "matches", match, "abort", body={"reason": reason})
        print(f"{match} is aborted.")


@app.command()
def void(matches: Ids, reason: Reason, url: Url = DEFAULT_URL) -> None:
    """Make finished matches count for nothing. This cannot be undone.

    It changes the ratings and marks of the match's ladder, even after its deadline.
    """
    for match in matches:
        answer = ApiClient(url).request(
            "POST", "admin", "matches", match, "void", body={"reason": reason}
        )
        more = " Its season's ratings are still being recomputed." * answer["recomputing"]
        print(f"{match} is void.{more}")
