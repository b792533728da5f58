"""Refuses a request that is addressed to another site's name, or to a proxy's sub-path.

A foreign page can point its own name at this server (DNS rebinding), and so reach it through a
visitor's browser. It cannot hide that name, which comes in the Host header.
"""

import ipaddress
import socket
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.types import Scope

from duelhall_protocol import Code, Refusal
from duelhall_protocol.listening import host_name

# Nobody can register a name under these, so no foreign page has one.
_LOCAL_DOMAINS = (".local", ".localdomain", ".lan", ".home", ".home.arpa", ".internal")


class KnownHosts:
    """The hosts that a server answers to."""

    def __init__(self, listen_address: str, names: Iterable[str]) -> None:
        """One of `names` may be a wildcard, such as *.example.org."""
        self._is_on_network = not ipaddress.ip_address(listen_address).is_loopback
        own = [socket.gethostname(), socket.getfqdn()] if self._is_on_network else []
        self._names = {name.lower() for name in ("localhost", *own, *names)}

    def check(self, scope: Scope) -> None:
        """Raise a `Refusal` unless the request is addressed to this server."""
        headers = Headers(scope=scope)
        if host_name(headers.get("host", "")) not in self:
            remedy = "its operator can add it with --public-host or DUELHALL_PUBLIC_HOST"
            raise Refusal(Code.FORBIDDEN, f"this server does not answer to that Host; {remedy}")
        if headers.get("x-forwarded-prefix", "").strip("/"):
            message = "Duelhall cannot be served under a sub-path; give it a host name of its own"
            raise Refusal(Code.NOT_FOUND, message)

    def __contains__(self, host: str) -> bool:
        if host in self._names or f"*.{host.partition('.')[2]}" in self._names or _is_address(host):
            return True
        return self._is_on_network and ("." not in host or host.endswith(_LOCAL_DOMAINS))


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
