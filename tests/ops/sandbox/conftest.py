import os
import sys

import pytest

from duelhall.launcher import LaunchError, Limits

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


@pytest.fixture(
    scope="module", params=["landlock", pytest.param("bubblewrap", marks=pytest.mark.slow)]
)
def launcher(request):
    """A sandbox of each kind, with small limits."""
    from duelhall_ops.sandbox.launcher import SandboxLauncher

    try:
        launcher = SandboxLauncher(Limits(memory_mb=200, disk_mb=4), mechanism=request.param)
    except LaunchError as error:
        assert not os.environ.get("CI"), error
        pytest.skip(f"no {request.param}: {error}")
    with launcher:
        yield launcher
