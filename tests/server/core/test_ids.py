"""Ids and seeds are well formed and never repeat, across blocks, threads and processes."""

import os
import string
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from duelhall_server.core import ids
from duelhall_server.core.ids import SECURE_RANDOM, new_id, new_ordered_id, new_seed


def test_ids_are_twelve_of_any_letter_or_digit_and_threads_share_none():
    with ThreadPoolExecutor(4) as threads:
        batches = threads.map(lambda _: [new_id() for _ in range(2000)], range(4))
    made = {each for batch in batches for each in batch}
    assert len(made) == 8000
    assert {len(each) for each in made} == {12}
    assert set("".join(made)) == set(string.ascii_letters + string.digits)


def test_ordered_ids_sort_by_the_second_and_fit_their_columns(monkeypatch):
    moments = (datetime(2030, 1, 1, tzinfo=UTC) + timedelta(seconds=n) for n in range(200))
    monkeypatch.setattr(ids, "utc_now", moments.__next__)
    made = [new_ordered_id() for _ in range(200)]
    assert made == sorted(made)
    assert all(len(each) == 16 and each.isalnum() for each in made)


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
from duelhall_server.core import ids
from duelhall_server.core.ids import new_seed
new_seed()
if os.fork():
    os.wait()
print(new_seed())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert len(set(done.stdout.split())) == 2
