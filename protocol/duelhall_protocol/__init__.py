"""The messages, error codes and codecs that clients and the server share.

`requests` validates what a client sends, `messages` types what the server sends, and `codecs` turns
both into frames. docs/bot-authors/protocol.md is the reference. This package does no I/O and
imports no other package of Duelhall.
"""

from duelhall_protocol.codecs import CODECS, JSON, MAX_FRAME_BYTES, MSGPACK, Codec
from duelhall_protocol.commitment import commitment
from duelhall_protocol.errors import CloseCode, Code, DuelhallError, Refusal

__all__ = [
    "CODECS",
    "JSON",
    "MAX_FRAME_BYTES",
    "MSGPACK",
    "CloseCode",
    "Code",
    "Codec",
    "DuelhallError",
    "Refusal",
    "commitment",
]
