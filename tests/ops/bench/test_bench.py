"""`duelhall bench`, at sizes so small that they say nothing about speed."""

import asyncio
import json
import os
import socket
import tempfile

import pytest
from websockets import serve

from duelhall_ops.bench.load import bench
from duelhall_ops.bench.report import Load, build_report, format_report
from duelhall_ops.bench.server_process import scratch_database
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.bench.websocket import RawWebSocket
from duelhall_protocol import DuelhallError
from tests.support.wire import TIMEOUT_S, eventually

SMALL = Load("tic-tac-toe", matches=2, seconds=0.1, pace=0, spectators=0, idle=0)


async def failure_message(url, **changes):
    with pytest.raises(DuelhallError) as failure:
        await bench(url, SMALL._replace(**changes), print)
    return str(failure.value)


def test_it_loads_a_server_of_its_own_and_leaves_nothing(commands, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    real = {"DUELHALL_DB": "sqlite:///real.db", "DUELHALL_URL": "not an address"}
    arguments = ["--matches", 2, "--seconds", 0.2, "--pace", 0, "--idle", 2, "--json"]
    done = commands.run("bench", *arguments, env={"TMPDIR": str(scratch), **real})
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    delays = found["delay_ms"]
    assert found["moves"] and found["errors"] == {}
    assert 0 < delays["p50"] <= delays["p90"] <= delays["p99"] <= delays["max"]
    assert list(tmp_path.rglob("*")) == [scratch]


@pytest.mark.slow
async def test_it_says_what_it_leaves_on_a_named_server(server, commands):
    arguments = ["--url", server.url, "--game", "tic-tac-toe", "--matches", 2, "--spectators", 3]
    done = await asyncio.to_thread(
        commands.run, "bench", *arguments, "--pace", 40, "--seconds", 0.2
    )
    assert done.returncode == 0, done.stderr
    assert "leaves 4 guest accounts" in done.stderr and "of 80 asked for" in done.stdout
    assert server.sql("SELECT count(*) FROM accounts") == [(4,)]
    assert server.sql("SELECT count(*) FROM matches WHERE rated OR finish IS NULL") == [(0,)]
    counted = int(done.stdout.partition("; ")[2].split()[0])
    assert 0 < counted <= server.sql("SELECT count(*) FROM moves")[0][0]


async def test_refusals_name_their_cause_and_the_remedy(start_server):
    server = await start_server(guest_rate="3 per hour", connections_per_address=8)
    assert "no game 'go'; it has arcomage" in await failure_message(server.url, game="go")
    assert "connections is 8" in await failure_message(server.url, idle=9)
    assert server.sql("SELECT count(*) FROM accounts") == [(0,)]
    line = await failure_message(server.url)
    assert "new guests is 3 per hour" in line and "--no-rate-limits" in line
    assert "`ulimit -n`" in await failure_message(server.url, idle=2**31)


async def test_closed_registration(server):
    await server.admin("PUT", "/registration", {"registration": "closed"})
    line = await failure_message(server.url)
    assert "registration must be open" in line and "played by guests" in line


async def test_a_server_that_is_not_there_or_goes_away(server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "cannot reach" in await failure_message(
            f"http://127.0.0.1:{unused.getsockname()[1]}"
        )

    async def has_moves():
        return server.sql("SELECT 1 FROM moves")

    failure = asyncio.create_task(failure_message(server.url, seconds=TIMEOUT_S, pace=20))
    await eventually(has_moves)
    await server.stop()
    assert "a connection" in await failure


def test_the_report_counts_by_rank_and_flags_a_busy_generator():
    stats = LoadStats([ms / 1000 for ms in range(200, 0, -1)])
    stats.errors["unavailable"] = 2
    before = {"process_cpu_seconds_total": 3}
    after = {"process_cpu_seconds_total": 3.5, "process_resident_memory_bytes": 8e7}
    found = build_report(SMALL, stats, 2, 1.9, before, after)
    assert found["delay_ms"] == {"p50": 100, "p90": 180, "p99": 198, "max": 200}
    text = "\n".join(format_report(SMALL, found))
    assert "25% of a core, 400 moves a CPU-second, 80 MB" in text
    assert "2 unavailable" in text and "it was the bottleneck" in text
    text = "\n".join(format_report(SMALL, build_report(SMALL, stats, 2, 1, {}, {})))
    assert "no CPU time" in text and "bottleneck" not in text
    found = build_report(SMALL, stats, 2, 1, before, after | {"duelhall_nodes": 2})
    assert found["server_cores"] is found["server_memory_mb"] is None


@pytest.mark.skipif(not os.access("/var/tmp", os.W_OK), reason="needs /var/tmp")
def test_its_database_is_on_a_disk_unless_tmpdir_names_a_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with scratch_database() as url:
        assert url.startswith(f"sqlite:///{tmp_path}/")
    monkeypatch.delenv("TMPDIR")
    with scratch_database() as url:
        assert url.startswith("sqlite:////var/tmp/")


@pytest.mark.parametrize("piece", [1, 7, 100_000])
async def test_the_raw_client_agrees_with_a_real_websocket_however_the_bytes_arrive(piece):
    messages = [bytes([size % 256]) * size for size in (0, 125, 126, 65_535, 65_536)]

    class ChunkedWebSocket(RawWebSocket):
        def data_received(self, data):
            step = piece if len(data) < 1000 else piece + 1000
            for at in range(0, len(data), step):
                super().data_received(data[at : at + step])

    async def echo(peer):
        await peer.send(["frag", "ments"])
        await (await peer.ping())
        for _ in messages:
            await peer.send(await peer.recv())
        await peer.close(1008, "enough")

    received = []
    async with serve(echo, "127.0.0.1", 0) as peer:
        websocket = ChunkedWebSocket(received.append)
        await websocket.open(f"ws://127.0.0.1:{peer.sockets[0].getsockname()[1]}")
        for message in messages:
            websocket.send(message)
        assert (await asyncio.wait_for(websocket.closed, TIMEOUT_S)).endswith("enough")
    assert received == [b"fragments", *messages]
