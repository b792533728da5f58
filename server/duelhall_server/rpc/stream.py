"""What one node says to another, whole and in order, over a broker that may drop any packet.

Each packet says where its bytes belong. An empty one goes out now and then, so the other end sees
a gap even when nothing follows it, and asks for the rest again.
"""

from collections.abc import Iterator
from typing import NamedTuple

# Well below the 1 MiB that NATS takes by default. For one that takes less, see `Packet.split`.
_PACKET_BYTES = 64 * 1024


class Packet(NamedTuple):
    start: int
    data: bytes
    received: int
    """How many bytes its sender has had from the other end."""

    misses_some: bool

    def split(self, most_bytes: int) -> Iterator["Packet"]:
        """Packets that together say the same, each with at most `most_bytes` of data."""
        yield self._replace(data=self.data[:most_bytes])
        for at in range(most_bytes, len(self.data), most_bytes):
            yield Packet(self.start + at, self.data[at : at + most_bytes], self.received, False)


class ReliableStream:
    def __init__(self) -> None:
        self._unconfirmed = bytearray()
        self._confirmed = 0
        self._sent = 0
        self._received = 0
        # The other end may have begun before this one knew of it.
        self._misses_some = True
        self._owes_a_packet = True
        self._asked_at: int | None = None

    def write(self, data: bytes) -> None:
        self._unconfirmed += data

    def beat(self) -> None:
        self._owes_a_packet = True
        self._asked_at = None

    def packets(self) -> Iterator[Packet]:
        """Those that are due. Each counts as sent."""
        while (at := self._sent - self._confirmed) < len(self._unconfirmed) or self._owes_a_packet:
            data = bytes(self._unconfirmed[at : at + _PACKET_BYTES])
            packet = Packet(self._sent, data, self._received, self._misses_some)
            self._sent += len(data)
            self._owes_a_packet = self._misses_some = False
            yield packet

    def receive(self, packet: Packet) -> bytes:
        """Its bytes that are new and next."""
        if packet.received > self._confirmed:
            del self._unconfirmed[: packet.received - self._confirmed]
            self._confirmed = packet.received
        self._sent = self._confirmed if packet.misses_some else max(self._sent, self._confirmed)
        if packet.start > self._received:
            # Once a beat, or each of the packets behind a gap would have all of them sent again.
            if self._asked_at != self._received:
                self._asked_at = self._received
                self._owes_a_packet = self._misses_some = True
            return b""
        data = packet.data[self._received - packet.start :]
        self._received += len(data)
        return data
