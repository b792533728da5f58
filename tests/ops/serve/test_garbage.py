"""When the server collects garbage."""

import asyncio
import gc
import weakref

import pytest

from duelhall_ops.serve.garbage import GarbageCollector
from duelhall_ops.serve.tasks import in_background
from tests.support.wire import TIMEOUT_S


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.mark.parametrize(
    ("load", "blocks", "seconds", "is_collected"),
    [
        (0, 110_000, 1, False),
        (0, 200_000, 1, True),
        (10_000, 2_000_000, 1, False),
        (10_000, 5_000_000, 1, True),
        (0, 100_000, 601, True),
    ],
    ids=["little growth", "growth", "growth with the load", "growth past the load", "long ago"],
)
def test_when_a_full_collection_is_due(monkeypatch, load, blocks, seconds, is_collected):
    now, collections = {"load": 0, "blocks": 100_000, "seconds": 0}, []
    with monkeypatch.context() as patch:
        patch.setattr("sys.getallocatedblocks", lambda: now["blocks"])
        patch.setattr("time.monotonic", lambda: now["seconds"])
        patch.setattr("gc.collect", lambda: collections.append("full"))
        collector = GarbageCollector(lambda: now["load"])
        now.update(load=load, blocks=blocks, seconds=seconds)
        collector.collect_if_due()
        collector.collect_if_due()
    assert len(collections) == is_collected


async def test_new_garbage_is_collected_and_python_takes_over_again_afterwards():
    async with in_background([GarbageCollector(lambda: 0).run()]):
        await asyncio.sleep(0)
        assert not gc.isenabled()
        freed = asyncio.Event()
        weakref.finalize(Cycle(), freed.set)
        await asyncio.wait_for(freed.wait(), TIMEOUT_S)
    assert gc.isenabled()
