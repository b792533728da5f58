"""The port that the server listens on."""

import errno
import ipaddress
import socket
import sys

import ifaddr

from duelhall_protocol import DuelhallError
from duelhall_server.settings import Settings


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server((str(address[0]), port), family=family, backlog=2048)
    except (OSError, UnicodeError) as problem:
        if getattr(problem, "errno", None) == errno.EADDRINUSE:
            message = f"port {port} is in use; stop what holds it, or give another --port"
        else:
            message = f"cannot listen on {host} port {port}: {problem}"
        raise DuelhallError(message) from None
    # Accepted sockets inherit this. Without it a state waits 40 ms behind the `ok` before it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # Or it takes in megabytes for a slow reader, who then seems to us to have stopped.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 64 * 1024)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return _url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)


def lan_urls(listener: socket.socket) -> list[str]:
    """Where other machines find a server that listens on every interface."""
    host, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(host).is_unspecified:
        return []
    own = [
        ipaddress.ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    version = ipaddress.ip_address(host).version
    reachable = [
        ip for ip in own if ip.version == version and not (ip.is_loopback or ip.is_link_local)
    ]
    return [_url(str(ip), port) for ip in reachable]


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def known_hosts(listener: socket.socket, settings: Settings) -> set[str] | None:
    """The names that a server on loopback answers to. Any other server answers to all."""
    bound = listener.getsockname()[0]
    if not ipaddress.ip_address(bound).is_loopback:
        return None
    names = {"localhost", "127.0.0.1", "::1", bound, settings.host, settings.public_host}
    return {name.lower() for name in names if name}
