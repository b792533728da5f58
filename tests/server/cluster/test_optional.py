"""A lone server needs neither the `cluster` package nor the libraries of the extras."""

import pytest

from tests.support.wire import Site, play_match

POSTGRES = ("--db", "postgresql://127.0.0.1:1/none")
NODE = (*POSTGRES, "--nats", "nats://127.0.0.1:1")


@pytest.fixture
def without(tmp_path):
    """Return a function that gives an environment in which those modules cannot be imported."""

    def environment(*modules):
        (folder := tmp_path / "startup").mkdir()
        script = f"import sys; sys.modules.update(dict.fromkeys({modules!r}))"
        (folder / "sitecustomize.py").write_text(script)
        return {"PYTHONPATH": str(folder)}

    return environment


async def test_a_lone_server_plays_without_the_cluster_package(commands, without):
    env = without("duelhall_server.cluster", "nats", "psycopg")
    process = commands.start("serve", "--port", 0, env=env)
    async with Site(await process.url()) as site:
        (*_, last), _ = await play_match(*await site.pair(), "tic-tac-toe")
    assert last["result"]
    process.terminate()
    assert await process.wait_for_exit() == 0 and "Traceback" not in process.output


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "flags", "extra"),
    [
        ("psycopg", POSTGRES, "postgres"),
        ("nats", NODE, "cluster"),
        ("psycopg", (*NODE, "--workers", 2), "cluster"),
    ],
    ids=["alone", "a node", "workers"],
)
async def test_a_missing_extra_is_one_line_with_its_install_command(
    commands, without, module, flags, extra
):
    line = await commands.fails("serve", "--port", 0, *flags, env=without(module))
    assert module in line and f"pip install 'duelhall[{extra}]'" in line
