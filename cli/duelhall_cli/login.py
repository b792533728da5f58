"""`login` and `logout`."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from duelhall_cli.common import DEFAULT_URL, Url, ask_password, url_flag
from duelhall_protocol import DuelhallError

_QUIET_SECONDS = 5


def invitation_code(given: str) -> str:
    return given.rpartition("#")[2].strip()


def login(
    name: Annotated[str | None, typer.Argument(help="Your own name, not a bot's.")] = None,
    register: Annotated[bool, typer.Option("--register", help="Make a new account.")] = False,
    invitation: Annotated[
        str | None, typer.Option(metavar="CODE", help="Yours, or its link. Implies --register.")
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Sign in, and keep the token. The password is asked for, or piped in."""
    from duelhall import accounts
    from duelhall.faults import command
    from duelhall.http import base_url, is_readable_on_the_way

    accounts.check_server(url)
    if is_readable_on_the_way(url):
        print("duelhall: without https, others on the network can read this", file=sys.stderr)
    if not name and not sys.stdin.isatty():
        raise DuelhallError("without a terminal, give NAME and pipe the password in")
    name, code = name or typer.prompt("Name"), invitation and invitation_code(invitation)
    is_new = register or bool(code)
    prompt = "Choose a password of 8 characters or more" if is_new else "Password"
    password = ask_password(prompt, is_new=is_new)
    with _telling_of_a_wait():
        done = accounts.sign_in(url, str(name).strip(), password, register=is_new, invitation=code)
    if done.remark:
        print(done.remark)
    print(f"Signed in as {done.person.name} at {base_url(url)}. To get a bot its account:")
    print(" ", command("bot", "create", "NAME", *url_flag(url)))


@contextmanager
def _telling_of_a_wait() -> Iterator[None]:
    message = "duelhall: waiting for the server, which may be signing many people in"
    notice = threading.Timer(_QUIET_SECONDS, lambda: print(message, file=sys.stderr))
    notice.start()
    try:
        yield
    finally:
        notice.cancel()


def logout(
    bots: Annotated[
        bool, typer.Option("--bots", help="Also the bots' tokens that are saved here.")
    ] = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Revoke and forget your token. Your bots play on."""
    from duelhall import accounts, saved_tokens
    from duelhall.http import base_url

    left = accounts.sign_out(url, bots=bots)
    for name, revoked in left.items():
        however = "" if revoked else " here, but the server did not revoke the token"
        print(f"Signed {name} out{however}.")
    if not left:
        print(f"You are not signed in at {base_url(url)}{saved_tokens.elsewhere(url)}.")
    if kept := saved_tokens.saved(url).bots:
        print(f"Tokens are still saved for {', '.join(kept)}; --bots revokes them.")
