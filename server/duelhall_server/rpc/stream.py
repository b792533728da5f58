"""A complete, ordered stream of bytes between two nodes, over a broker that may drop any packet.

Each packet says where its bytes belong. An empty one goes out with each heartbeat, so the other end
sees a gap even when nothing follows it, and asks for a resend.
"""

from collections.abc import Iterator
from typing import NamedTuple

# Well below the 1 MiB that NATS takes by default. For one that takes less, see `Packet.split`.
_MAX_PACKET_BYTES = 64 * 1024


class Packet(NamedTuple):
    """The bytes of a stream from offset `start`, with an acknowledgement of the opposite stream."""

    start: int
    data: bytes
    received: int
    """The acknowledgement: how many bytes its sender has received from the other end."""

    wants_resend: bool

    def split(self, max_bytes: int) -> Iterator["Packet"]:
        """Yield packets that together equal this one, each with at most `max_bytes` of data."""
        yield self if len(self.data) <= max_bytes else self._replace(data=self.data[:max_bytes])
        for offset in range(max_bytes, len(self.data), max_bytes):
            yield Packet(
                self.start + offset, self.data[offset : offset + max_bytes], self.received, False
            )


class ReliableStream:
    """One node's end of the stream. It keeps what it has sent until that is acknowledged."""

    def __init__(self) -> None:
        self._unacknowledged = bytearray()
        self._acknowledged = 0
        self._sent = 0
        self._received = 0
        # The other end may have begun before this one knew of it.
        self._wants_resend = True
        self._must_send = True
        self._resend_asked_at: int | None = None

    def write(self, data: bytes) -> None:
        self._unacknowledged += data

    def heartbeat(self) -> None:
        """Make a packet due even if it is empty, and allow another request for a resend."""
        self._must_send = True
        self._resend_asked_at = None

    def packets(self) -> Iterator[Packet]:
        """Yield the packets that are due. Each then counts as sent."""
        while (offset := self._sent - self._acknowledged) < len(
            self._unacknowledged
        ) or self._must_send:
            data = bytes(self._unacknowledged[offset : offset + _MAX_PACKET_BYTES])
            packet = Packet(self._sent, data, self._received, self._wants_resend)
            self._sent += len(data)
            self._must_send = self._wants_resend = False
            yield packet

    def receive(self, packet: Packet) -> bytes:
        """Record the packet's acknowledgement, and return its unseen, in-order bytes.

        After a gap, return nothing and ask for a resend.
        """
        if packet.received > self._acknowledged:
            del self._unacknowledged[: packet.received - self._acknowledged]
            self._acknowledged = packet.received
        self._sent = (
            self._acknowledged if packet.wants_resend else max(self._sent, self._acknowledged)
        )
        if packet.start > self._received:
            # Ask once a heartbeat, or each packet behind a gap would have them all sent again.
            if self._resend_asked_at != self._received:
                self._resend_asked_at = self._received
                self._must_send = self._wants_resend = True
            return b""
        data = packet.data[self._received - packet.start :]
        self._received += len(data)
        return data
