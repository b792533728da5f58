"""The `admin account` commands."""

from typing import Annotated

import typer
from typer import Argument, Option

from duelhall_cli.admin.flags import Reason
from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.printing import print_listing

app = typer.Typer(help="Find, ban and bench accounts, reset passwords, and appoint operators.")

AccountName = Annotated[str, Argument(help="The account's name.")]


@app.command("list")
def list_accounts(
    search: Annotated[
        str, Argument(help="Part of an account's name, or of a roster's name, email or id.")
    ] = "",
    limit: Annotated[int, Option(min=1, help="The most accounts to list.")] = 1000,
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """List accounts, newest first."""
    found = ApiClient(url).fetch_list("admin", "accounts", limit=limit, search=search)
    rows = ({**row, "benched": row["benched"] and row["benched"]["reason"]} for row in found)
    columns = ["name", "roster_name", "kind", "role", "owner", "created_at", "banned", "benched"]
    print_listing(as_json, {"accounts": found}, columns, rows)


@app.command()
def ban(name: AccountName, reason: Reason, url: Url = DEFAULT_URL) -> None:
    """Ban an account and its bots, and remove them from the standings of open ladders.

    They are told the reason. Nobody else's rating changes, and the marks of a ladder that has ended
    stay as they are; to disqualify a bot there, withdraw it.
    """
    ApiClient(url).request("PUT", "admin", "accounts", name, "ban", body={"reason": reason})
    print(f"{name} is banned.")


@app.command()
def unban(name: AccountName, url: Url = DEFAULT_URL) -> None:
    """Lift a ban."""
    ApiClient(url).request("DELETE", "admin", "accounts", name, "ban")
    print(f"{name} is not banned.")


@app.command()
def bench(
    name: AccountName,
    reason: Reason,
    minutes: Annotated[
        int | None,
        Option(min=1, show_default="until `unbench`", help="How long the bot stays benched."),
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Stop all ladders from pairing a bot. It is told the reason."""
    body = {"reason": reason, "minutes": minutes}
    ApiClient(url).request("PUT", "admin", "accounts", name, "bench", body=body)
    print(f"{name} is benched.")


@app.command()
def unbench(name: AccountName, url: Url = DEFAULT_URL) -> None:
    """Let ladders pair a benched bot again."""
    ApiClient(url).request("DELETE", "admin", "accounts", name, "bench")
    print(f"{name} is off the bench.")


@app.command()
def reset_password(name: AccountName, url: Url = DEFAULT_URL) -> None:
    """Give a person a new password and print it. They are signed out everywhere."""
    print(ApiClient(url).request("POST", "admin", "accounts", name, "password")["password"])


@app.command()
def revoke_tokens(name: AccountName, url: Url = DEFAULT_URL) -> None:
    """Sign a person or a bot out everywhere."""
    ApiClient(url).request("DELETE", "admin", "accounts", name, "tokens")
    print(f"{name} is signed out everywhere.")


@app.command()
def appoint(name: AccountName, url: Url = DEFAULT_URL) -> None:
    """Make a person an operator."""
    ApiClient(url).request("PUT", "admin", "accounts", name, "operator")
    print(f"{name} is an operator.")


@app.command()
def dismiss(name: AccountName, url: Url = DEFAULT_URL) -> None:
    """Make an operator an ordinary player again."""
    ApiClient(url).request("DELETE", "admin", "accounts", name, "operator")
    print(f"{name} is no longer an operator.")
