"""300 people behind one address, at the default limits. The benchmark does it with real hashing."""

from types import SimpleNamespace

import pytest

from benchmarks.classroom import FILES, PEOPLE, ClassRun, invite, run_class
from duelhall_ops.serve.open_files import raise_file_limit

_FILES_NEEDED = 7000  # Both ends of ten connections for each, and some to spare.


@pytest.mark.slow
@pytest.mark.parametrize("by_invitation", [False, True])
async def test_a_whole_class_signs_up_and_in_and_plays(start_server, monkeypatch, by_invitation):
    if raise_file_limit(_FILES_NEEDED) < _FILES_NEEDED:
        pytest.skip("this machine allows too few open files")
    # No window of a rate ever ends, so a slow machine cannot spread the class over several.
    monkeypatch.setattr("duelhall_server.core.limits.time", SimpleNamespace(monotonic=lambda: 0.0))
    server = await start_server(spacing_ms=0)
    invitations = [None] * PEOPLE
    if by_invitation:
        invitations = await invite(server.url, server.tokens[await server.operator()], PEOPLE)
    files = FILES[:6] if by_invitation else FILES
    class_run = ClassRun(server.url, files, moves_a_second=0, is_polling=False)
    await run_class(class_run, invitations)
    assert not class_run.failures and not class_run.play.errors
    assert len(class_run.waits["make a bot"]) == class_run.play.finished == PEOPLE == 300
