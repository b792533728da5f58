"""The two encodings of a WebSocket message, MessagePack and JSON. Both carry the same maps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import msgpack
import msgspec
from pydantic_core import from_json, to_json

from duelhall_protocol.errors import Code, Refusal

MAX_FRAME_BYTES = 64 * 1024
"""The size of the largest message that a client may send."""

# The libraries fix these three limits. They are repeated here for messages, and a test checks them.
MAX_JSON_DEPTH = 200
MAX_MSGPACK_DEPTH = 1024
MAX_DIGITS = 4300

# A shorter frame cannot make msgpack allocate enough memory to matter.
_PRESCAN_ABOVE_BYTES = 512


def load_json(text: str) -> object:
    """Parse untrusted JSON. Raises `ValueError` with a message that is fit to show."""
    try:
        return from_json(text, allow_inf_nan=False)
    except TypeError:
        raise ValueError("it holds half of a surrogate pair") from None
    except ValueError as problem:
        if str(problem).startswith("recursion limit"):
            raise ValueError(f"the limit on nesting is {MAX_JSON_DEPTH} levels") from None
        if str(problem).startswith("number out of range"):
            raise ValueError(f"the limit on a number is {MAX_DIGITS} digits") from None
        raise


def _refuse_extension(code: int, _: bytes) -> NoReturn:
    raise ValueError(f"it holds extension type {code}, and the protocol has none")


def _load_msgpack(frame: bytes) -> object:
    try:
        if len(frame) > _PRESCAN_ABOVE_BYTES:
            # msgpack allocates an array before it has seen the items, so 64 KiB of nested arrays
            # can claim 77 MiB. Skipping allocates nothing, and proves that the items exist.
            scanner = msgpack.Unpacker(max_buffer_size=len(frame))
            scanner.feed(frame)
            scanner.skip()
        return msgpack.unpackb(frame, ext_hook=_refuse_extension)
    except msgpack.StackError:
        raise ValueError(f"the limit on nesting is {MAX_MSGPACK_DEPTH} levels") from None
    except msgpack.OutOfData:
        raise ValueError("it ends too soon") from None
    except msgpack.FormatError:
        raise ValueError("it holds a byte that begins no value") from None


def _as_plain_value(value: object) -> object:
    """Return the value of a subclass, such as numpy's float, which msgspec leaves to us."""
    for plain in (str, int, float):
        if isinstance(value, plain):
            return plain(value)
    raise TypeError(f"a message cannot hold a {type(value).__name__}")


@dataclass(frozen=True, eq=False)
class Codec:
    """One encoding of messages, which a client selects by its WebSocket subprotocol."""

    subprotocol: str
    encode: Callable[[Mapping[str, object]], str | bytes]
    """Turns a message into a frame: text for JSON, and bytes for MessagePack."""

    _load: Callable[[Any], object]
    _frame: type[str] | type[bytes]

    def decode(self, frame: str | bytes) -> dict[str, Any]:
        """Return the message in a frame.

        Raises `Refusal` with the code `bad_message` if the frame is malformed or is not a map.
        """
        if not isinstance(frame, self._frame):
            kind = "text" if self._frame is str else "binary"
            raise Refusal(Code.BAD_MESSAGE, f"{self.subprotocol} travels in {kind} frames")
        try:
            message = self._load(frame)
        except ValueError as problem:
            cause = str(problem)[:100]
            raise Refusal(
                Code.BAD_MESSAGE, f"this frame is not valid {self.subprotocol}: {cause}"
            ) from None
        if not isinstance(message, dict):
            raise Refusal(Code.BAD_MESSAGE, "a message is a map with a `type`")
        return message


encode_msgpack = msgspec.msgpack.Encoder(enc_hook=_as_plain_value).encode
"""Encodes any value that a message may hold."""

MSGPACK = Codec("duelhall.v1.msgpack", encode_msgpack, _load_msgpack, bytes)
"""The codec for MessagePack in binary frames."""

JSON = Codec("duelhall.v1.json", lambda message: to_json(message).decode(), load_json, str)
"""The codec for JSON in text frames."""

CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
"""Both codecs, by the name of their subprotocol."""
