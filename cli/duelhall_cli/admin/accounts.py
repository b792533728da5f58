"""`admin account`."""

from typing import Annotated

import typer
from typer import Argument, Option

from duelhall_cli.admin.terms import Reason
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.printing import print_json, print_table
from duelhall_cli.remote import Remote

app = typer.Typer(help="Find, ban and bench accounts, reset passwords, and appoint operators.")


@app.command("list")
def list_accounts(
    search: Annotated[
        str, Argument(help="Part of a name, or of a roster's name, email or id.")
    ] = "",
    limit: Annotated[int, Option(min=1)] = 1000,
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Newest first."""
    found = Remote(url).pages("admin", "accounts", limit=limit, search=search)
    if as_json:
        print_json({"accounts": found})
        return
    rows = ({**row, "benched": row["benched"] and row["benched"]["reason"]} for row in found)
    columns = ["name", "roster_name", "kind", "role", "owner", "created_at", "banned", "benched"]
    print_table(columns, rows)


@app.command()
def ban(name: str, reason: Reason, url: Url = DEFAULT_URL) -> None:
    """Shut it and its bots out, and take them off the standings of ladders that are open.

    They are told the reason. Nobody else's rating changes, and the marks of a ladder that has ended
    stay as they are; to disqualify a bot there, withdraw it.
    """
    Remote(url).ask("PUT", "admin", "accounts", name, "ban", body={"reason": reason})
    print(f"{name} is banned.")


@app.command()
def unban(name: str, url: Url = DEFAULT_URL) -> None:
    """Lift a ban."""
    Remote(url).ask("DELETE", "admin", "accounts", name, "ban")
    print(f"{name} is not banned.")


@app.command()
def bench(
    name: str,
    reason: Reason,
    minutes: Annotated[int | None, Option(min=1, show_default="until `unbench`")] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """No ladder pairs this bot. It is told the reason."""
    body = {"reason": reason, "minutes": minutes}
    Remote(url).ask("PUT", "admin", "accounts", name, "bench", body=body)
    print(f"{name} is benched.")


@app.command()
def unbench(name: str, url: Url = DEFAULT_URL) -> None:
    """Let ladders pair it again."""
    Remote(url).ask("DELETE", "admin", "accounts", name, "bench")
    print(f"{name} is off the bench.")


@app.command()
def reset_password(name: str, url: Url = DEFAULT_URL) -> None:
    """Print a new password to pass on. The person is signed out everywhere."""
    print(Remote(url).ask("POST", "admin", "accounts", name, "password")["password"])


@app.command()
def revoke_tokens(name: str, url: Url = DEFAULT_URL) -> None:
    """Sign a person or a bot out everywhere."""
    Remote(url).ask("DELETE", "admin", "accounts", name, "tokens")
    print(f"{name} is signed out everywhere.")


@app.command()
def appoint(name: str, url: Url = DEFAULT_URL) -> None:
    """Make a person an operator."""
    Remote(url).ask("PUT", "admin", "accounts", name, "operator")
    print(f"{name} is an operator.")


@app.command()
def dismiss(name: str, url: Url = DEFAULT_URL) -> None:
    """Make an operator a player again."""
    Remote(url).ask("DELETE", "admin", "accounts", name, "operator")
    print(f"{name} is no longer an operator.")
