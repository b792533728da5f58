"""The port that the server listens on, and the URLs that lead to it."""

import errno
import ipaddress
import socket
import sys

import ifaddr

from duelhall_protocol import DuelhallError
from duelhall_server.app.tls import Certificate

_NOTSENT_LOWAT = 25  # Linux's number for it, which some builds of Python have no name for.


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
        listener.setsockopt(socket.IPPROTO_TCP, _NOTSENT_LOWAT, 64 * 1024)
    return listener


def url_of(listener: socket.socket, certificate: Certificate | None = None) -> str:
    """Where to find the server. With TLS that is a host which the certificate is for."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    if not certificate:
        return _url("http", host, port)
    certified = [name for name in certificate.hosts if "*" not in name]
    if not certified or (host in certified and _is_on_loopback(listener)):
        return _url("https", host, port)
    return _url("https", certified[0], port)


def lan_urls(listener: socket.socket, certificate: Certificate | None = None) -> list[str]:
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
        str(ip) for ip in own if ip.version == version and not (ip.is_loopback or ip.is_link_local)
    ]
    if certificate:
        return [_url("https", ip, port) for ip in reachable if ip in certificate.hosts]
    return [_url("http", ip, port) for ip in reachable]


def _is_on_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def _url(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
