"""Frames in both codecs: to the decoders, and to a server in the midst of play."""

import json
import logging
import re

import msgpack
import pytest

from duelhall_games import load_game
from duelhall_protocol import CODECS, JSON, MAX_FRAME_BYTES, Refusal
from duelhall_protocol.requests import read_request, request_id
from tests.fuzz.mutation import (
    ODDITIES,
    can_be_shown,
    fuzz,
    garbled,
    mutated,
    numbered,
    with_each_worst,
)
from tests.server.api.test_access import MESSAGES, callers_and_body, fill_in, populate

pytestmark = pytest.mark.slow

ONLY_IN_MSGPACK = [b"", b"move", {b"type": 1}, msgpack.ExtType(1, b"x"), msgpack.Timestamp(2**40)]

_DECK = {"deck": load_game("token-battle").decks.starter()}
_TERMS = {"game": "token-battle", "pool": "shipped", **_DECK}
OPTIONAL = {
    "hello": {"token": "none", "version": "1", "games": ["arcomage"]},
    "move": {"note": "a note"},
    "challenge": {"options": {"stacks": "open"}, "rated": False, **_TERMS}
    | {"clock": {"initial_ms": 600_000, "increment_ms": 0}},
    "sandbox": _TERMS,
    "queue": _TERMS,
    "join_ladder": {"ladder": "token-battle", "concurrency": 1, "rest_ms": 0, **_DECK},
    **dict.fromkeys(["accept", "attend", "check_in"], _DECK),
}


def valid_message(kind, ids, in_full):
    fields = fill_in(callers_and_body(MESSAGES[kind])[1] or {}, ids)
    return {"type": kind, "id": 0, **fields, **(OPTIONAL.get(kind, {}) if in_full else {})}


def encode_unchecked(codec, message):
    """Encode a message, even one that our own encoders would refuse."""
    if codec is JSON:
        return json.dumps(message)
    return msgpack.packb(message, unicode_errors="surrogatepass", default=lambda _: 2**64 - 1)


def random_frame(codec, ids, rng):
    message = valid_message(rng.choice(list(MESSAGES)), ids, rng.random() < 0.5)
    if rng.random() < 0.8:
        oddities = ODDITIES if codec is JSON else ODDITIES + ONLY_IN_MSGPACK * 3
        return encode_unchecked(codec, mutated(message, rng, oddities))
    if codec is JSON:
        return garbled(json.dumps(message).encode(), rng).decode(errors="replace")
    return garbled(msgpack.packb(message), rng)


@pytest.mark.parametrize("codec", CODECS.values(), ids=CODECS)
def test_a_frame_is_refused_or_read_and_either_can_be_answered(codec):
    ids = dict.fromkeys(re.findall(r"{(\w+)}", str(MESSAGES)), "id")

    def use(frame, _):
        message = codec.decode(frame)
        codec.encode({"id": request_id(message)})
        request = read_request(message)
        # What one player sends, another may be sent in the other codec.
        for other in CODECS.values():
            other.encode(request.model_dump(exclude={"id"}))

    fuzz(5000, lambda rng: random_frame(codec, ids, rng), use, Refusal)


@pytest.mark.parametrize("codec", CODECS.values(), ids=CODECS)
async def test_no_frame_makes_the_server_fail(start_server, codec, caplog):
    server = await start_server(no_rate_limits=True)
    ids, name = await populate(server), codec.subprotocol.rpartition(".")[2]
    sockets = [await server.connect(who, name) for who in (None, "player", "player", "bot")]
    codes = set()
    worst = [
        m for kind in MESSAGES for m in with_each_worst(valid_message(kind, ids, in_full=True))
    ]
    attempts = [(sockets[3 if "ladder" in m else 1], encode_unchecked(codec, m)) for m in worst]
    attempts += [(rng.choice(sockets), random_frame(codec, ids, rng)) for _, rng in numbered(500)]
    for socket, sent in attempts:
        if len(sent.encode() if codec is JSON else sent) > MAX_FRAME_BYTES:
            continue
        await socket.socket.send(sent)
        await socket.send(type="unwatch", match="none", id=-7)
        await socket.expect("ok", id=-7)
        for answer in socket.unread:
            codes.add(answer.get("code", answer["type"]))
            assert not codes & {"internal", "unavailable"}, sent
            assert answer["type"] != "error" or can_be_shown(answer["message"]), answer
        socket.unread.clear()
    assert {"ok", "state", "bad_message", "not_found"} <= codes
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
