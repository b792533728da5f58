"""Reads the `nats` setting: one or more URLs, which may hold a user and a password."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

# Only before a scheme, so that a password may hold commas and spaces.
_SEPARATOR = re.compile(r"[,\s]+(?=\w+://)")
# The host begins after the last @, so that a password may hold / # ? and @ as they are.
_URL = re.compile(
    r"(?P<scheme>nats|tls)://((?P<login>.*)@)?"
    r"(?P<host>([\w.-]+|\[[0-9a-f:.]+\])(:(?P<port>\d{1,5}))?)/?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class NatsServers:
    """The NATS servers to try, and the login that they share."""

    urls: list[str]
    """The URLs without the user and the password, so they are safe to print."""

    user: str | None = field(default=None, repr=False)
    """The user's name. Without a password, NATS takes it as a token."""

    password: str | None = field(default=None, repr=False)


def read_nats_urls(text: str) -> NatsServers:
    """Parse the setting, or raise a `ValueError` that quotes none of it, as it may be secret."""
    urls, logins = [], set()
    for written in _SEPARATOR.split(text.strip().strip(",")):
        url = _URL.fullmatch(written)
        if not url or not 0 < int(url["port"] or 1) < 2**16:
            raise ValueError("give one or more URLs such as nats://127.0.0.1:4222")
        urls.append(f"{url['scheme'].lower()}://{url['host']}")
        if url["login"]:
            user, colon, password = url["login"].partition(":")
            logins.add((unquote(user), unquote(password) if colon else None))
    if len(logins) > 1:
        raise ValueError("give every NATS server the same user and password")
    return NatsServers(urls, *next(iter(logins), (None, None)))
