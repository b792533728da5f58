"""The `login` and `logout` commands."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from duelhall_cli.common import DEFAULT_URL, Url, ask_password, url_flag
from duelhall_protocol import DuelhallError

_WAIT_NOTICE_DELAY_S = 5


def invitation_code(code_or_link: str) -> str:
    """Return the code of an invitation that is given as a code or as a link."""
    return code_or_link.rpartition("#")[2].strip()


def login(
    name: Annotated[
        str | None, typer.Argument(help="Your own account's name, not a bot's.")
    ] = None,
    register: Annotated[bool, typer.Option("--register", help="Create a new account.")] = False,
    invitation: Annotated[
        str | None, typer.Option(metavar="CODE", help="Register with this invitation code or link.")
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Sign in and save the token. The password is asked for, or read from a pipe."""
    from duelhall import accounts
    from duelhall.faults import shell_command
    from duelhall.http import base_url, is_unencrypted_remote

    accounts.check_server(url)
    if is_unencrypted_remote(url):
        print("duelhall: without https, others on the network can read this", file=sys.stderr)
    if not name and not sys.stdin.isatty():
        raise DuelhallError("without a terminal, give NAME and pipe the password in")
    name, code = name or typer.prompt("Name"), invitation and invitation_code(invitation)
    is_new = register or bool(code)
    prompt = "Choose a password of 8 characters or more" if is_new else "Password"
    password = ask_password(prompt, is_new=is_new)
    with _notice_if_slow():
        done = accounts.sign_in(url, str(name).strip(), password, register=is_new, invitation=code)
    if done.remark:
        print(done.remark)
    print(f"Signed in as {done.person.name} at {base_url(url)}. To get a bot its account:")
    print(" ", shell_command("bot", "create", "NAME", *url_flag(url)))


@contextmanager
def _notice_if_slow() -> Iterator[None]:
    """Print a notice if the block takes long, so that the user keeps waiting."""
    message = "duelhall: waiting for the server, which may be signing many people in"
    notice = threading.Timer(_WAIT_NOTICE_DELAY_S, lambda: print(message, file=sys.stderr))
    notice.start()
    try:
        yield
    finally:
        notice.cancel()


def logout(
    bots: Annotated[
        bool,
        typer.Option("--bots", help="Also revoke the bots' tokens that are saved on this machine."),
    ] = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Revoke your token and delete the saved copy. Your bots keep playing."""
    from duelhall import accounts, saved_tokens
    from duelhall.http import base_url

    signed_out = accounts.sign_out(url, bots=bots)
    for name, revoked in signed_out.items():
        caveat = "" if revoked else " here, but the server did not revoke the token"
        print(f"Signed {name} out{caveat}.")
    if not signed_out:
        print(f"You are not signed in at {base_url(url)}{saved_tokens.other_servers_hint(url)}.")
    if kept := saved_tokens.load_tokens(url).bots:
        print(f"Tokens are still saved for {', '.join(kept)}; --bots revokes them.")
