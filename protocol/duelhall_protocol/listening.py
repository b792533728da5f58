"""Opens a listening socket and reads a `Host` header, for the server and the analysis page."""

import errno
import re
import socket

from duelhall_protocol.errors import DuelhallError


def listen(host: str, port: int, *, if_in_use: str) -> socket.socket:
    """Return a listening TCP socket, or raise a `DuelhallError` that names the cause.

    `if_in_use` tells the user what to do if the port is taken.
    """
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server((str(address[0]), port), family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise DuelhallError(f"port {port} is in use; {if_in_use}") from None
        raise DuelhallError(f"cannot listen on {host} port {port}: {error}") from None
    # Accepted sockets inherit this. Without it a small write waits 40 ms behind the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def host_name(header: str) -> str:
    """Return the name or address in a `Host` header, in lower case and without its port.

    A foreign page can point its own name at a local listener (DNS rebinding), but it cannot hide
    that name. So a listener refuses every name that is not its own.
    """
    return re.sub(r":\d+$", "", header).strip("[]").rstrip(".").lower()
