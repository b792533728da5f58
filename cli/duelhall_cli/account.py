"""`account`: what a person can do to their own."""

from typing import Annotated

import typer

from duelhall_cli.common import DEFAULT_URL, Url, ask_password
from duelhall_cli.login import invitation_code
from duelhall_cli.remote import Remote

app = typer.Typer(help="Look after your own account.")


@app.command()
def join(
    invitation: Annotated[str, typer.Argument(help="Its code or its link.")], url: Url = DEFAULT_URL
) -> None:
    """Use an invitation for the account that you have."""
    body = {"invitation": invitation_code(invitation)}
    print(f"You are in {Remote(url).ask('POST', 'me', 'groups', body=body)['group']}.")


@app.command()
def password(url: Url = DEFAULT_URL) -> None:
    """Change your password, which signs you out everywhere else."""
    old, new = ask_password("Password"), ask_password("New password", is_new=True)
    Remote(url).ask("POST", "me", "password", body={"password": old, "new_password": new})
    print("Your password is changed.")


@app.command()
def export(url: Url = DEFAULT_URL) -> None:
    """Print all that the server holds of you and your bots, as JSON Lines."""
    Remote(url).print("me", "export")


@app.command()
def delete(url: Url = DEFAULT_URL) -> None:
    """Delete your account and your bots, for good. Their matches stay, without their names."""
    from duelhall import saved_tokens

    remote = Remote(url)
    name, own = remote.ask("GET", "me")["name"], remote.ask("GET", "bots")["bots"]
    body = {"password": ask_password(f"This deletes {name} and {len(own)} bots for good. Password")}
    remote.ask("POST", "me", "deletion", body=body)
    with saved_tokens.changing(url) as tokens:
        tokens.person = None
        for bot in own:
            tokens.bots.pop(bot["name"], None)
    print(f"{name} is deleted.")
