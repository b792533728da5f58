"""docs/operators/limits.md is true: each of its rows is tried, or compared with the code."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from duelhall_server.admin import pools
from duelhall_server.api import http_guard
from duelhall_server.core.access_settings import AccessSettings
from duelhall_server.core.settings import Settings
from duelhall_server.tournaments import tournament
from tests.conftest import ROOT
from tests.fuzz.limits import readers, requests
from tests.fuzz.limits.table import LIMITS, cap, check, sizes_to_try
from tests.support.wire import Site

capped = pytest.mark.skipif(sys.platform != "linux", reason="caps another process")

COUNTS = {
    "Pipelined requests": http_guard.MAX_PIPELINED,
    "Players in a tournament": tournament.MAX_PLAYERS,
    "Loaded pools": pools.MAX_POOLS,
}


def test_the_table_has_every_setting_and_no_row_that_goes_unchecked():
    names = list(AccessSettings.model_fields)
    lifted = names[names.index("no_rate_limits") + 1 :]
    settings = {f"`{n}`": Settings.model_fields[n].default for n in ["outbox_bytes", *lifted]}
    tried = readers.ATTEMPTS | requests.ATTEMPTS
    assert {name: LIMITS[name] for name in LIMITS if name not in tried} == settings | COUNTS


@capped
@pytest.mark.slow
def test_each_reader_takes_input_at_its_limits_and_names_them_past_that(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", readers.__name__],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{done.stdout[-100:]}{done.stderr[-2000:]}"
    assert done.stdout.splitlines() == [*readers.ATTEMPTS, *readers.COSTLY]


@capped
async def test_the_server_takes_input_at_its_limits_and_names_them_past_that(commands, tmp_path):
    server = commands.start("serve", "--port", 0)
    async with Site(await server.url()) as site:
        await site.account("boss")
        with closing(sqlite3.connect(tmp_path / "duelhall.db")) as db, db:
            db.execute("UPDATE accounts SET role = 'operator'")
        for name, (attempt, far) in requests.ATTEMPTS.items():
            for size in sizes_to_try(name, far):
                cap(psutil.Process(server.pid))
                check(name, size, await attempt(site, size))
        for name, attempt in requests.COSTLY.items():
            cap(psutil.Process(server.pid))
            assert await attempt(site), name
    assert "Traceback" not in server.output
