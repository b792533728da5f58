"""A `ReliableStream` over a broker that drops, repeats and reorders."""

from hypothesis import given
from hypothesis import strategies as st

from duelhall_server.rpc.stream import ReliableStream

_SIDE = st.integers(0, 1)
_STEP = st.one_of(
    st.tuples(st.just("write"), _SIDE, st.sampled_from([1, 2, 100, 150_000])),
    st.tuples(
        st.sampled_from(["heartbeat", "deliver", "drop", "repeat"]), _SIDE, st.integers(0, 3)
    ),
)


@given(st.lists(_STEP, max_size=60))
def test_all_arrives_once_and_in_order_and_is_then_forgotten(steps):
    streams, in_flight = (ReliableStream(), ReliableStream()), ([], [])
    written, read = [b"", b""], [b"", b""]

    def act(what, side, number):
        if what == "write":
            data = (b"%d," % len(written[side]) * number)[:number]
            written[side] += data
            streams[side].write(data)
        elif what == "heartbeat":
            streams[side].heartbeat()
        elif packets := in_flight[side]:
            at = number % len(packets)
            packet = packets[at] if what == "repeat" else packets.pop(at)
            if what != "drop":
                read[side] += streams[1 - side].receive(packet)
        for stream, packets in zip(streams, in_flight, strict=True):
            packets.extend(stream.packets())
        assert written[side].startswith(read[side])

    for step in steps:
        act(*step)
    for _ in range(3):
        for side in (0, 1):
            act("heartbeat", side, 0)
        while any(in_flight):
            act("deliver", 0 if in_flight[0] else 1, 0)
    assert read == written and not any(stream._unacknowledged for stream in streams)
