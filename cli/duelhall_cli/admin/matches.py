"""`admin match`."""

from typing import Annotated

import typer

from duelhall_cli.admin.terms import Reason
from duelhall_cli.common import DEFAULT_URL, Url
from duelhall_cli.remote import Remote

app = typer.Typer(help="Settle a dispute.")

Ids = Annotated[list[str], typer.Argument(metavar="MATCH...", help="Ids, as `history` shows them.")]


@app.command()
def abort(matches: Ids, reason: Reason, url: Url = DEFAULT_URL) -> None:
    """End running matches without a winner, unrated."""
    for match in matches:
        Remote(url).ask("POST", "admin", "matches", match, "abort", body={"reason": reason})
        print(f"{match} is aborted.")


@app.command()
def void(matches: Ids, reason: Reason, url: Url = DEFAULT_URL) -> None:
    """Have finished matches count for nothing, for good. Ratings are recomputed."""
    for match in matches:
        answer = Remote(url).ask("POST", "admin", "matches", match, "void", body={"reason": reason})
        more = " Its season's ratings are still being recomputed." * answer["recomputing"]
        print(f"{match} is void.{more}")
