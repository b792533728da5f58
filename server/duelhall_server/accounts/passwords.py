"""Hashes and checks passwords with Argon2id, off the event loop."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

# The cost that OWASP recommends as the minimum. At the library's default a whole class would wait
# minutes to sign in. A stored hash names its own cost, so any older one still verifies.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)

# Fewer threads, and not a lower priority, which would starve sign-ins on a busy server.
_THREADS = max(1, min(4, (os.cpu_count() or 1) // 2))
"""Hashing gets at most half of the cores, so that matches go on."""

_POOL = ThreadPoolExecutor(_THREADS, "passwords")


async def hash_password(password: str) -> str:
    return await asyncio.wrap_future(_POOL.submit(_HASHER.hash, password))


async def password_fits(password_hash: str, password: str) -> bool:
    """Return whether a password is the one that was hashed."""
    try:
        return await asyncio.wrap_future(_POOL.submit(_HASHER.verify, password_hash, password))
    except VerificationError:
        return False
