"""Ladders start fewer matches while starting one is slow, and share those that they do start."""

import pytest

from duelhall_server.ladders import back_pressure
from tests.support.nim import Nim


class Pairing:
    """A server's pairing, on a clock that only the test and the dealing of a match move on."""

    def __init__(self, server, monkeypatch):
        self.server, self.scheduler = server, server.application.scheduler
        self.time_ms, self.start_ms = self.scheduler.now(), 0
        for part in (self.scheduler, self.scheduler.back_pressure):
            monkeypatch.setattr(part, "now", lambda: self.time_ms)
        monkeypatch.setattr(back_pressure, "MIN_RUNNING", 3)
        new_state = Nim.new_state

        def deal(*arguments):
            self.time_ms += self.start_ms
            return new_state(*arguments)

        monkeypatch.setattr(Nim, "new_state", deal)

    async def join(self, bots, concurrency, ladder="nim"):
        for bot in bots:
            await bot.must("join_ladder", ladder=ladder, concurrency=concurrency)

    async def running_after(self, wait_ms):
        """Let time pass, pair until no more matches start, and return the running ones."""
        await self.scheduler.pairing.wait_idle()
        self.time_ms += wait_ms
        before, running = None, []
        while running != before:
            await self.scheduler.pairing.run_now()
            before, running = running, list(self.server.application.directory.newest_first())
        return running


@pytest.fixture
async def pairing(start_server, monkeypatch):
    return Pairing(await start_server(games=[Nim()]), monkeypatch)


@pytest.mark.on_nodes
async def test_a_slow_start_pauses_the_ladder_in_proportion_but_never_for_good(pairing, caplog):
    bots = [await pairing.server.bot(name) for name in ("one", "two")]
    await pairing.join(bots, 1)
    assert len(await pairing.running_after(0)) == 1
    pairing.start_ms = 105
    await pairing.join(bots, 8)
    assert len(await pairing.running_after(0)) == 3  # So few are never held back.
    assert len(await pairing.running_after(999)) == 3
    assert len(await pairing.running_after(1)) == 4
    assert "saturated" not in caplog.text

    pairing.start_ms = 9000
    assert len(await pairing.running_after(1000)) == 5
    assert len(await pairing.running_after(5000)) == 6
    assert caplog.text.count("the server is saturated") == 1
    metrics = pairing.server.application.metrics.registry
    assert metrics.get_sample_value("duelhall_ladder_pause_seconds_total") == 12

    pairing.start_ms = 0
    assert len(await pairing.running_after(5000)) == 8


async def test_a_disk_that_is_always_slow_is_not_taken_for_saturation(pairing):
    pairing.start_ms = 100
    bots = [await pairing.server.bot(name) for name in ("one", "two")]
    await pairing.join(bots, 1)
    await pairing.running_after(0)
    pairing.start_ms = 200  # A start may have to wait for the commit before its own.
    await pairing.join(bots, 5)
    assert len(await pairing.running_after(0)) == 5


async def test_ladders_and_their_bots_take_turns_at_the_starts(pairing):
    await pairing.server.admin("POST", "/ladders", {"name": "small", "game": "nim"})
    bots = [await pairing.server.bot(f"bot{number}") for number in range(4)]
    await pairing.join(bots[:2], 2)
    await pairing.join(bots[:2], 2, "small")
    assert len(await pairing.running_after(0)) == 4
    pairing.start_ms = 105
    await pairing.join(bots, 50)
    await pairing.join(bots[:2], 50, "small")
    assert len(await pairing.running_after(0)) == 5
    for _ in range(8):
        newest = (await pairing.running_after(1000))[:8]
    assert [match.ladder for match in newest] == ["nim", "small"] * 4
    assert len({name for match in newest[::2] for name in match.names}) == 4
