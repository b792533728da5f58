"""The `admin runner` commands."""

import sys
from typing import Annotated

import typer

from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.printing import print_listing
from duelhall_protocol import DuelhallError

app = typer.Typer(help="List the runners of hosted bots, and manage their tokens.")
token_app = typer.Typer(help="Create, list and revoke runner tokens.")
app.add_typer(token_app, name="token")


@app.command("list")
def list_runners(as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """List the runners that are online, with the bots and builds that each has."""
    answer = ApiClient(url).request("GET", "admin", "runners")
    print_listing(as_json, answer, ["name", "token", "bots", "builds"], answer["runners"])


@token_app.command()
def create(
    name: Annotated[str, typer.Argument(help="A name for the token, such as its machine's.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Create a token for `duelhall runner`, and print it. It cannot be shown again."""
    made = ApiClient(url).request("POST", "admin", "runner-tokens", body={"name": name})
    print("Give this to the runner in a file, or as DUELHALL_RUNNER_TOKEN:", file=sys.stderr)
    print(made["token"])


@token_app.command("list")
def list_tokens(as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """List the runner tokens that are valid."""
    answer = ApiClient(url).request("GET", "admin", "runner-tokens")
    print_listing(as_json, answer, ["id", "name", "created_at"], answer["tokens"])


@token_app.command()
def revoke(
    token: Annotated[str, typer.Argument(metavar="NAME", help="The token's name, or its id.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Revoke a runner token. Its runners stop, and their bots move to other runners."""
    api = ApiClient(url)
    tokens = api.request("GET", "admin", "runner-tokens")["tokens"]
    found = [each for each in tokens if token.lower() in (each["id"].lower(), each["name"].lower())]
    if len(found) != 1:
        how_many = "several runner tokens have" if found else "no runner token has"
        raise DuelhallError(f"{how_many} that name; `duelhall admin runner token list` shows ids")
    api.request("DELETE", "admin", "runner-tokens", found[0]["id"])
    print(f"The runner token {found[0]['name']} is revoked.")
