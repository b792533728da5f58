import contextlib
import tracemalloc

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from duelhall_protocol import CODECS, JSON, MSGPACK, Refusal
from duelhall_protocol.requests import DEFAULT_CLOCK, read_request, request_id

MOVE = {"type": "move", "match": "m", "turn": 0, "move": "1:a1"}
CHALLENGE = {"type": "challenge", "opponent": "two", "game": "arcomage"}

values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.text(max_size=5), values, max_size=4))
def test_both_codecs_carry_the_same_maps(message):
    assert all(codec.decode(codec.encode(message)) == message for codec in CODECS.values())


@pytest.mark.parametrize(
    ("codec", "frame"),
    [
        (JSON, b"{}"),
        (JSON, "{"),
        (JSON, "[]"),
        (JSON, '{"a": NaN}'),
        (JSON, '{"a": "\\ud800"}'),
        pytest.param(JSON, "[" * 60_000, id="deep json"),
        (MSGPACK, "{}"),
        (JSON, '{"a": "\ud800"}'),
        (MSGPACK, b""),
        (MSGPACK, msgpack.packb({"a": msgpack.ExtType(1, b"")})),
        pytest.param(MSGPACK, msgpack.packb({"a": "x" * 600})[:-1], id="cut short"),
        (MSGPACK, b"\xc1"),
        (MSGPACK, b"\x80\x80"),
        (MSGPACK, b"\x81\x90\x01"),
        (MSGPACK, b"\xdd\xff\xff\xff\xff"),
        (MSGPACK, msgpack.packb({1: 2})),
        pytest.param(MSGPACK, b"\x91" * 60_000, id="deep msgpack"),
    ],
)
def test_a_frame_that_is_no_message_is_refused(codec, frame):
    with pytest.raises(Refusal) as refused:
        codec.decode(frame)
    assert refused.value.code == "bad_message"


def test_no_room_is_made_for_arrays_that_a_frame_only_claims_to_hold():
    frame = (b"\xdc\xff\xff" * 1000).ljust(65_536)
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match="ends too soon"):
            MSGPACK.decode(frame)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


@given(st.binary(max_size=30), st.sampled_from([MOVE, CHALLENGE]), st.data())
def test_any_input_is_read_or_refused(noise, message, data):
    with contextlib.suppress(Refusal):
        assert isinstance(MSGPACK.decode(noise), dict)
    field = data.draw(st.sampled_from([*message, "id", "deck", "clock", "options", "note"]))
    try:
        assert read_request({**message, field: data.draw(values)}).type == message["type"]
    except Refusal as refusal:
        assert refusal.code == "bad_message" and field in refusal.message


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({}, "`type`"),
        ({"type": "dance"}, "dance"),
        ({**MOVE, "turn": "0"}, "turn"),
        ({**MOVE, "turn": True}, "turn"),
        ({**MOVE, "turn": -1}, "turn"),
        ({**MOVE, "turn": 2**63}, "turn"),
        ({"type": "\x1b[2J"}, r"\\x1b"),
        ({**MOVE, "move": b"1:a1"}, "move"),
        ({**MOVE, "note": "x" * 2001}, "2000"),
        ({**CHALLENGE, "clock": {"initial_ms": 999, "increment_ms": 0}}, "1000"),
        ({**CHALLENGE, "deck": [["a"], [1]]}, "deck.stacks.1.0"),
    ],
)
def test_a_malformed_request_is_refused_by_field(message, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(message)


def test_unknown_fields_are_ignored():
    assert read_request({**MOVE, "seat": 1}) == read_request(MOVE)


def test_no_clock_is_the_default_and_a_null_clock_is_untimed():
    assert read_request(CHALLENGE).clock == DEFAULT_CLOCK
    assert read_request({**CHALLENGE, "clock": None}).clock is None


def test_only_an_integer_is_an_id():
    assert [request_id({"id": given}) for given in (0, True, "1", 1.0)] == [0, None, None, None]
