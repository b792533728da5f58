"""The `account` commands, with which a person manages their own account."""

from typing import Annotated

import typer

from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, Url, ask_password
from duelhall_cli.login import invitation_code

app = typer.Typer(help="Manage your own account.")


@app.command()
def join(
    invitation: Annotated[str, typer.Argument(help="The invitation's code or link.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Join a group with an invitation, using the account that you already have."""
    body = {"invitation": invitation_code(invitation)}
    print(f"You are in {ApiClient(url).request('POST', 'me', 'groups', body=body)['group']}.")


@app.command()
def password(url: Url = DEFAULT_URL) -> None:
    """Change your password, which signs you out everywhere else."""
    old, new = ask_password("Password"), ask_password("New password", is_new=True)
    ApiClient(url).request("POST", "me", "password", body={"password": old, "new_password": new})
    print("Your password is changed.")


@app.command()
def export(url: Url = DEFAULT_URL) -> None:
    """Print everything that the server stores about you and your bots, as JSON Lines."""
    ApiClient(url).download("me", "export")


@app.command()
def delete(url: Url = DEFAULT_URL) -> None:
    """Delete your account and your bots permanently. Their matches stay, without the names."""
    from duelhall import saved_tokens

    api = ApiClient(url)
    name, own = api.request("GET", "me")["name"], api.request("GET", "bots")["bots"]
    body = {"password": ask_password(f"This deletes {name} and {len(own)} bots for good. Password")}
    api.request("POST", "me", "deletion", body=body)
    with saved_tokens.edit_tokens(url) as tokens:
        tokens.person = None
        for bot in own:
            tokens.bots.pop(bot["name"], None)
    print(f"{name} is deleted.")
