"""What clients and the server say to each other. docs/bot-authors/protocol.md is the reference."""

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
