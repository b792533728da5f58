"""Ids and seeds are well formed and never repeat, across blocks, threads and processes."""

import os
import string
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from duelhall_server.core.ids import SECURE_RANDOM, new_id, new_seed


def test_ids_are_twelve_of_any_letter_or_digit_and_threads_share_none():
    with ThreadPoolExecutor(4) as threads:
        batches = threads.map(lambda _: [new_id() for _ in range(2000)], range(4))
    ids = {each for batch in batches for each in batch}
    assert len(ids) == 8000
    assert {len(each) for each in ids} == {12}
    assert set("".join(ids)) == set(string.ascii_letters + string.digits)


def test_a_seed_is_whole_even_at_the_end_of_a_block():
    SECURE_RANDOM.randbytes(5001)
    SECURE_RANDOM.randbytes(1)
    seeds = {bytes.fromhex(new_seed()) for _ in range(300)}
    assert (len(seeds), {len(seed) for seed in seeds}) == (300, {32})


@pytest.mark.parametrize("bits", [0, 1, 3, 8])
def test_random_bits_cover_exactly_their_range(bits):
    assert {SECURE_RANDOM.getrandbits(bits) for _ in range(10_000)} == set(range(2**bits))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_process_does_not_repeat_its_parent():
    script = """
import os
from duelhall_server.core.ids import new_seed
new_seed()
if os.fork():
    os.wait()
print(new_seed())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert len(set(done.stdout.split())) == 2
