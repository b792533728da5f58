import json

import pyarrow.parquet as pq
import pytest
import typer

from duelhall_cli.lab import dataset as command


@pytest.fixture
def dataset(tmp_path, monkeypatch, capsys):
    """Return a function that runs `lab dataset` here, and returns the rows and what was skipped."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr("duelhall_lab.execution.executor.usable_cores", lambda: 0)  # No workers.

    (app := typer.Typer()).command()(command.dataset)  # The other commands are slow to set up.

    def run(line):
        capsys.readouterr()
        app(f"--out games.parquet --json {line}".split(), standalone_mode=False)
        skipped = json.loads(capsys.readouterr().out)["skipped"]
        return pq.read_table("games.parquet").to_pylist(), skipped

    return run
