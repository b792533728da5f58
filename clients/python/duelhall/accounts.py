"""Signs a person in and out, and gets their bots' tokens."""

import contextlib
from typing import NamedTuple

from duelhall import saved_tokens
from duelhall.errors import Disconnected
from duelhall.http import ask_once, base_url
from duelhall.saved_tokens import Person
from duelhall_protocol import Code, DuelhallError, Refusal


class SignedIn(NamedTuple):
    person: Person
    remark: str = ""
    """What to tell someone who asked for a new account and got the one that they have."""


def check_server(url: str) -> None:
    """So that nobody types a password for a mistyped address."""
    ask_once(url, None, "GET", "/registration")


def sign_in(
    url: str, name: str, password: str, *, register: bool, invitation: str | None = None
) -> SignedIn:
    """Signs in, or makes the account, and saves the token. Either can safely be repeated."""
    credentials = {"name": name, "password": password}
    with saved_tokens.changing(url) as tokens:
        done = _register(url, credentials, invitation) if register else _log_in(url, credentials)
        earlier, tokens.person = tokens.person, done.person
    if earlier:
        _revoke(url, earlier.token)
    return done


def _log_in(url: str, credentials: dict[str, str]) -> SignedIn:
    try:
        return SignedIn(Person(**ask_once(url, None, "POST", "/login", credentials)))
    except Refusal as refusal:
        if refusal.code == Code.UNAUTHORIZED:
            raise DuelhallError(f"{refusal}; --register makes a new one") from None
        raise


def _register(url: str, credentials: dict[str, str], invitation: str | None) -> SignedIn:
    body = credentials | {"invitation": invitation}
    try:
        return SignedIn(Person(**ask_once(url, None, "POST", "/accounts", body)))
    except (Disconnected, Refusal) as problem:
        if isinstance(problem, Disconnected) or problem.code == Code.UNAVAILABLE:
            remedy = "run the same command again, which works even if the account was made"
            raise DuelhallError(f"{problem}; {remedy}") from None
        if problem.code != Code.FORBIDDEN:
            raise
        # An earlier try may have taken the name and the invitation, and lost the answer.
        try:
            person = Person(**ask_once(url, None, "POST", "/login", credentials))
        except Refusal as refusal:
            raise (problem if refusal.code == Code.UNAUTHORIZED else refusal) from None
    remark = f"You have the account {person.name} already."
    if invitation:
        remark += " " + _use_invitation(url, person.token, invitation)
    return SignedIn(person, remark)


def _use_invitation(url: str, token: str, invitation: str) -> str:
    """Returns a sentence on what came of it."""
    try:
        joined = ask_once(url, token, "POST", "/me/groups", {"invitation": invitation})
    except Refusal as refusal:
        if refusal.code != Code.FORBIDDEN:
            raise
        return f"If an earlier try used the invitation, nothing more is needed ({refusal})."
    return f"It has joined {joined['group']}."


def sign_out(url: str, *, bots: bool) -> dict[str, bool]:
    """Forgets tokens. Returns each one's account, and whether the server has revoked it."""
    with saved_tokens.changing(url) as tokens:
        leaving = {tokens.person.name: tokens.person.token} if tokens.person else {}
        tokens.person = None
        if bots:
            leaving, tokens.bots = leaving | tokens.bots, {}
    return {name: _revoke(url, token) for name, token in leaving.items()}


def create_bot(url: str, name: str) -> tuple[str, str]:
    """Its name and token. A bot that its owner has already gets a token, if none here works."""
    with saved_tokens.changing(url) as tokens:
        if (token := tokens.bot(name)) and (known := _name_of(url, token)):
            return known, token
        if not tokens.person or not _name_of(url, tokens.person.token):
            where = f"{base_url(url)}; run `duelhall login`{saved_tokens.elsewhere(url)}"
            raise DuelhallError(f"you are not signed in at {where}")
        owner = tokens.person.token
        own = {bot["name"].lower() for bot in ask_once(url, owner, "GET", "/bots")["bots"]}
        if name.lower() in own:
            issued = ask_once(url, owner, "POST", f"/bots/{name}/tokens")
        else:
            issued = ask_once(url, owner, "POST", "/bots", {"name": name})
        tokens.bots = {bot: old for bot, old in tokens.bots.items() if old != token}
        tokens.bots[issued["name"]] = issued["token"]
    return issued["name"], issued["token"]


def _name_of(url: str, token: str) -> str | None:
    """None if the token is no longer good."""
    try:
        return str(ask_once(url, token, "GET", "/me")["name"])
    except Refusal as refusal:
        if refusal.code != Code.UNAUTHORIZED:
            raise
        return None


def _revoke(url: str, token: str) -> bool:
    with contextlib.suppress(Disconnected, Refusal):
        if _name_of(url, token):
            ask_once(url, token, "POST", "/logout")
        return True
    return False
