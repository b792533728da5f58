"""The two ways to write a message. Both carry the same maps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import msgpack
from pydantic_core import from_json, to_json

from duelhall_protocol.errors import Code, Refusal

MAX_FRAME_BYTES = 64 * 1024
"""The most that a client may send in one message."""

# These three are the libraries' own, and cannot be set. A test holds them to it.
DEEPEST_JSON = 200
DEEPEST_MSGPACK = 1024
MOST_DIGITS = 4300

# A shorter frame cannot claim enough room to matter.
_HARMLESS_BYTES = 512


def load_json(text: str) -> object:
    """Else `ValueError`."""
    try:
        return from_json(text, allow_inf_nan=False)
    except TypeError:
        raise ValueError("it holds half of a surrogate pair") from None
    except ValueError as problem:
        if str(problem).startswith("recursion limit"):
            raise ValueError(f"the limit on nesting is {DEEPEST_JSON} levels") from None
        if str(problem).startswith("number out of range"):
            raise ValueError(f"the limit on a number is {MOST_DIGITS} digits") from None
        raise


def _no_extensions(code: int, _: bytes) -> NoReturn:
    raise ValueError(f"it holds extension type {code}, and the protocol has none")


def _load_msgpack(frame: bytes) -> object:
    try:
        if len(frame) > _HARMLESS_BYTES:
            # msgpack makes room for an array before it has seen the items, so 64 KiB of nested
            # arrays can claim 77 MiB. Skipping makes nothing, and shows that they exist.
            scout = msgpack.Unpacker(max_buffer_size=len(frame))
            scout.feed(frame)
            scout.skip()
        return msgpack.unpackb(frame, ext_hook=_no_extensions)
    except msgpack.StackError:
        raise ValueError(f"the limit on nesting is {DEEPEST_MSGPACK} levels") from None
    except msgpack.OutOfData:
        raise ValueError("it ends too soon") from None
    except msgpack.FormatError:
        raise ValueError("it holds a byte that begins no value") from None


@dataclass(frozen=True, eq=False)
class Codec:
    subprotocol: str
    encode: Callable[[Mapping[str, object]], str | bytes]
    _load: Callable[[Any], object]
    _frame: type[str] | type[bytes]

    def decode(self, frame: str | bytes) -> dict[str, Any]:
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


MSGPACK = Codec("duelhall.v1.msgpack", msgpack.packb, _load_msgpack, bytes)
JSON = Codec("duelhall.v1.json", lambda message: to_json(message).decode(), load_json, str)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
