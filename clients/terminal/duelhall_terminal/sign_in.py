"""Gets the token that the terminal client plays with."""

import json
from pathlib import Path

from duelhall import DuelhallError, Refusal
from duelhall.http import base_url, request_once
from duelhall_protocol import Code


def _request_token(url: str, token: str | None, method: str, path: str, body: object = None) -> str:
    return str(request_once(url, token, method, path, body).get("token", token))


def checked_token(url: str, token: str) -> str:
    """Return `token` if the server accepts it, and raise a `Refusal` otherwise."""
    return _request_token(url, token, "GET", "/me")


def member_token(url: str, name: str, password: str) -> str:
    return _request_token(url, None, "POST", "/login", {"name": name, "password": password})


def guest_token(url: str, file: Path) -> str:
    """Return a guest's token, reusing the one in `file` so that its matches can be resumed."""
    url = base_url(url)
    try:
        guests: dict[str, str] = json.loads(file.read_bytes()) if file.exists() else {}
    except ValueError:
        raise DuelhallError(f"{file} is damaged; delete it to start as a new guest") from None
    if url in guests:
        try:
            return checked_token(url, guests[url])
        except Refusal as refusal:
            if refusal.code != Code.UNAUTHORIZED:
                raise
    guests[url] = _request_token(url, None, "POST", "/guests")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(mode=0o600)
    file.write_text(json.dumps(guests))
    return guests[url]
