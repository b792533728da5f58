"""Makes ids, seeds and random choices that cannot be guessed."""

import os
import random
import string
import sys
from base64 import b64encode
from functools import lru_cache
from io import BytesIO

from duelhall_server.core.times import utc_now

_ID_LENGTH = 12
_BASE_62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
_BLOCK_BYTES = 4096


class SecureRandom(random.SystemRandom):
    """The operating system's secure generator, read a block at a time.

    Each read is a system call that hands the GIL to another thread, and a match needs about five.
    """

    def __init__(self) -> None:
        super().__init__()
        self._block = BytesIO()
        if sys.platform != "win32":  # A child must not repeat its parent's bytes.
            os.register_at_fork(after_in_child=self._discard_block)

    def randbytes(self, n: int) -> bytes:
        while len(data := self._block.read(n)) < n:  # `read` is atomic, so threads may share this.
            self._block = BytesIO(os.urandom(max(n, _BLOCK_BYTES)))
        return data

    def getrandbits(self, k: int) -> int:
        return int.from_bytes(self.randbytes((k + 7) // 8)) >> -k % 8

    def _discard_block(self) -> None:
        self._block = BytesIO()


SECURE_RANDOM = SecureRandom()


def new_id() -> str:
    """Return 12 random letters and digits, which are safe in a URL and as a command's argument."""
    letters = b""
    while len(letters) < _ID_LENGTH:  # One draw nearly always has enough.
        letters += b64encode(SECURE_RANDOM.randbytes(15)).translate(None, b"+/")
    return letters[:_ID_LENGTH].decode()


def new_ordered_id() -> str:
    """Return a `new_id` behind 4 characters of the time.

    Rows that are made together then share the pages of an index, so a commit writes fewer.
    """
    return _time_prefix(int(utc_now().timestamp())) + new_id()


@lru_cache(1)
def _time_prefix(seconds: int) -> str:
    return "".join(_BASE_62[seconds // 62**place % 62] for place in (3, 2, 1, 0))


def new_seed() -> str:
    """Return the secret that decides a match's deal and draws: 32 random bytes, in hex."""
    return SECURE_RANDOM.randbytes(32).hex()
