"""Opens the server's port, and finds the URLs that lead to it."""

import ipaddress
import socket
import sys

import ifaddr

from duelhall_protocol import listening
from duelhall_server.app.tls import Certificate

_NOTSENT_LOWAT = 25  # Linux's number for it, which some builds of Python have no name for.


def listen(host: str, port: int) -> socket.socket:
    """Return the server's listening socket, or raise a `DuelhallError` that names the cause."""
    listener = listening.listen(host, port, if_in_use="stop what holds it, or give another --port")
    if sys.platform == "linux":
        # Or the kernel buffers megabytes for a slow reader, who then seems to have stopped.
        listener.setsockopt(socket.IPPROTO_TCP, _NOTSENT_LOWAT, 64 * 1024)
    return listener


def url_of(listener: socket.socket, certificate: Certificate | None = None) -> str:
    """Return the server's URL. With TLS its host is one that the certificate is for."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    if not certificate:
        return _url("http", host, port)
    certified = [name for name in certificate.hosts if "*" not in name]
    is_on_loopback = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
    if not certified or (host in certified and is_on_loopback):
        return _url("https", host, port)
    return _url("https", certified[0], port)


def lan_urls(listener: socket.socket, certificate: Certificate | None = None) -> list[str]:
    """Return the URLs at which other machines find a server that listens on every interface."""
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


def _url(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
