"""Signs a person in and out, and gets their bots' tokens."""

import contextlib

from duelhall import saved_tokens
from duelhall.errors import Disconnected
from duelhall.http import ask_once, base_url
from duelhall.saved_tokens import Person
from duelhall_protocol import Code, DuelhallError, Refusal


def check_server(url: str) -> None:
    """So that nobody types a password for a mistyped address."""
    ask_once(url, None, "GET", "/games")


def sign_in(
    url: str, name: str, password: str, *, register: bool, invitation: str | None = None
) -> str:
    """Returns the name as the server spells it."""
    route = "/accounts" if register else "/login"
    body = {"name": name, "password": password, "invitation": invitation}
    with saved_tokens.changing(url) as tokens:
        try:
            issued = ask_once(url, None, "POST", route, body)
        except Refusal as refusal:
            if refusal.code == Code.UNAUTHORIZED:
                raise DuelhallError(f"{refusal}; --register makes a new one") from None
            raise
        earlier, tokens.person = tokens.person, Person(name=issued["name"], token=issued["token"])
    if earlier:
        _revoke(url, earlier.token)
    return tokens.person.name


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
