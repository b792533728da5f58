"""The documented Dask cluster plays for whoever holds its key, and for nobody else."""

import os
import subprocess
import sys
from pathlib import Path

import dask
import distributed  # noqa: F401 (It adds its defaults to the configuration that a test changes.)
import pytest

from duelhall import DuelhallError
from duelhall_lab.execution.executor import JobExecutor
from tests.support.commands import Commands
from tests.support.docs import code_block

pytestmark = pytest.mark.slow

PATH = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}


def make_key(folder):
    folder.mkdir(exist_ok=True)
    command = code_block("openssl", "game-designers")
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
    return str(folder / "lab.pem")


def refusal(address, ca_file=None, key=None):
    tls = {"distributed.comm.tls.ca-file": ca_file, "distributed.comm.tls.client.cert": key}
    with (
        dask.config.set(tls),
        pytest.raises(DuelhallError) as refused,
        JobExecutor(scheduler=address),
    ):
        pass
    return str(refused.value)


async def test_only_the_holder_of_the_key_gets_in(tmp_path):
    ours, other = make_key(tmp_path), make_key(tmp_path / "other")
    exports = code_block("export DASK_", "game-designers")
    lines = code_block("dask scheduler", "game-designers")
    scheduler, worker, *_, duel = lines.replace(":8787", ":0").splitlines()
    duel = duel.replace("my-bot.py scorer --sprt", "random random --games 2")
    with Commands(tmp_path, program=("sh", "-c")) as shell:
        started = shell.start(f"{exports}exec {scheduler.replace(':8786', ':0')}", env=PATH)
        address = (await started.wait_for_output(r"Scheduler at: +tls://\S+(?=\s)")).rpartition(
            "/"
        )[2]
        worker, duel = (line.replace("127.0.0.1:8786", address) for line in (worker, duel))
        await shell.start(f"{exports}exec {worker} --nthreads 1", env=PATH).wait_for_output(
            "Registered to"
        )
        played = shell.run(exports + duel, env=PATH)
        assert played.returncode == 0 and "arcomage, 2 games" in played.stdout, played

        assert "wants tls://" in refusal(f"tcp://{address}")
        assert "needs the cluster's key" in refusal(f"tls://{address}")
        assert "cannot read the cluster's key" in refusal(f"tls://{address}", ours, ours + "x")
        assert "another key" in refusal(f"tls://{address}", other, other)
        # This one trusts the scheduler, so it is the scheduler that refuses.
        assert " key" in refusal(f"tls://{address}", ours, other)


def test_a_password_in_the_address_is_not_repeated():
    assert refusal("tls://me:s3cret@127.0.0.1:1").endswith("not 'tls://me:***@127.0.0.1:1'")
