"""Argon2, off the event loop."""

import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

_HASHER = PasswordHasher()


def _give_way() -> None:
    if sys.platform == "linux":  # Elsewhere this would slow the whole process, not one thread.
        os.nice(10)


# A hash takes 64 MiB and four threads. One at a time leaves the rest of the machine to the matches.
_THREAD = ThreadPoolExecutor(1, "passwords", _give_way)


async def hash_password(password: str) -> str:
    return await asyncio.wrap_future(_THREAD.submit(_HASHER.hash, password))


async def password_fits(password_hash: str, password: str) -> bool:
    try:
        return await asyncio.wrap_future(_THREAD.submit(_HASHER.verify, password_hash, password))
    except VerificationError:
        return False
