"""Signs a person in and out, and gets tokens for their bots."""

import contextlib
from typing import NamedTuple

from duelhall import saved_tokens
from duelhall.errors import Disconnected
from duelhall.http import base_url, request_once
from duelhall.saved_tokens import Person
from duelhall_protocol import Code, DuelhallError, Refusal


class SignedIn(NamedTuple):
    """The result of `sign_in`."""

    person: Person
    remark: str = ""
    """What to tell someone who asked for a new account and got the one that they have."""


def check_server(url: str) -> None:
    """Raise unless a Duelhall server answers at `url`, so that no password is typed in vain."""
    request_once(url, None, "GET", "/registration")


def sign_in(
    url: str, name: str, password: str, *, register: bool, invitation: str | None = None
) -> SignedIn:
    """Sign in or register, save the token, and revoke the one that it replaces. Safe to repeat."""
    credentials = {"name": name, "password": password}
    with saved_tokens.edit_tokens(url) as tokens:
        signed_in = (
            _register(url, credentials, invitation) if register else _log_in(url, credentials)
        )
        replaced, tokens.person = tokens.person, signed_in.person
    if replaced:
        _revoke(url, replaced.token)
    return signed_in


def _log_in(url: str, credentials: dict[str, str]) -> SignedIn:
    try:
        return SignedIn(Person(**request_once(url, None, "POST", "/login", credentials)))
    except Refusal as refusal:
        if refusal.code == Code.UNAUTHORIZED:
            raise DuelhallError(f"{refusal}; --register makes a new one") from None
        raise


def _register(url: str, credentials: dict[str, str], invitation: str | None) -> SignedIn:
    body = credentials | {"invitation": invitation}
    try:
        return SignedIn(Person(**request_once(url, None, "POST", "/accounts", body)))
    except (Disconnected, Refusal) as error:
        if isinstance(error, Disconnected) or error.code == Code.UNAVAILABLE:
            remedy = "run the same command again, which works even if the account was made"
            raise DuelhallError(f"{error}; {remedy}") from None
        if error.code != Code.FORBIDDEN:
            raise
        # An earlier try may have taken the name and the invitation, and lost the answer.
        try:
            person = Person(**request_once(url, None, "POST", "/login", credentials))
        except Refusal as refusal:
            raise (error if refusal.code == Code.UNAUTHORIZED else refusal) from None
    remark = f"You have the account {person.name} already."
    if invitation:
        remark += " " + _use_invitation(url, person.token, invitation)
    return SignedIn(person, remark)


def _use_invitation(url: str, token: str, invitation: str) -> str:
    """Use an invitation for an existing account, and return a sentence about the outcome."""
    try:
        joined = request_once(url, token, "POST", "/me/groups", {"invitation": invitation})
    except Refusal as refusal:
        if refusal.code != Code.FORBIDDEN:
            raise
        return f"If an earlier try used the invitation, nothing more is needed ({refusal})."
    return f"It has joined {joined['group']}."


def sign_out(url: str, *, bots: bool) -> dict[str, bool]:
    """Forget and revoke the saved tokens. Return, by account, whether the server revoked it."""
    with saved_tokens.edit_tokens(url) as tokens:
        forgotten = {tokens.person.name: tokens.person.token} if tokens.person else {}
        tokens.person = None
        if bots:
            forgotten, tokens.bots = forgotten | tokens.bots, {}
    return {name: _revoke(url, token) for name, token in forgotten.items()}


def create_bot(url: str, name: str) -> tuple[str, str]:
    """Create a bot's account, save its token, and return its name and token.

    For a bot that the person owns already, return the saved token if that works, or else a new one.
    """
    with saved_tokens.edit_tokens(url) as tokens:
        if (token := tokens.bot(name)) and (account_name := _account_name(url, token)):
            return account_name, token
        if not tokens.person or not _account_name(url, tokens.person.token):
            where = f"{base_url(url)}; run `duelhall login`{saved_tokens.other_servers_hint(url)}"
            raise DuelhallError(f"you are not signed in at {where}")
        owner = tokens.person.token
        owned = {bot["name"].lower() for bot in request_once(url, owner, "GET", "/bots")["bots"]}
        if name.lower() in owned:
            issued = request_once(url, owner, "POST", f"/bots/{name}/tokens")
        else:
            issued = request_once(url, owner, "POST", "/bots", {"name": name})
        tokens.bots = {bot: old for bot, old in tokens.bots.items() if old != token}
        tokens.bots[issued["name"]] = issued["token"]
    return issued["name"], issued["token"]


def _account_name(url: str, token: str) -> str | None:
    """Return the name of a token's account, or None if the token is not valid."""
    try:
        return str(request_once(url, token, "GET", "/me")["name"])
    except Refusal as refusal:
        if refusal.code != Code.UNAUTHORIZED:
            raise
        return None


def _revoke(url: str, token: str) -> bool:
    """Revoke a token, and return whether it is known to be invalid afterwards."""
    with contextlib.suppress(Disconnected, Refusal):
        if _account_name(url, token):
            request_once(url, token, "POST", "/logout")
        return True
    return False
