"""The process beside a Dask worker that runs the jobs of one run, one at a time."""

import pickle
import signal
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from duelhall import BotError
from duelhall.supervisor import Parent
from duelhall_games import GameError
from duelhall_lab.execution.cluster.builds import this_build
from duelhall_lab.execution.cluster.packing import unpack
from duelhall_protocol import DuelhallError


class _Stopped(BaseException):
    """Raised by SIGTERM. Not `SystemExit`, which in a bot's code counts as that bot's fault."""


def _stop(*_: object) -> NoReturn:
    raise _Stopped


def serve_jobs(parent: Parent, root: Path) -> None:
    """Send this build, and then answer each job with its pickled result or error."""
    with suppress(_Stopped):
        signal.signal(signal.SIGTERM, _stop)  # An orderly exit kills a duel's worker.
        parent.send(this_build())
        while True:
            parent.send(pickle.dumps(_outcome(parent.recv(), root)))


def _outcome(job: bytes, root: Path) -> object:
    try:
        return unpack(job, root)()
    except BotError as error:
        return BotError(str(error))
    except (DuelhallError, GameError) as error:
        return DuelhallError(str(error))
    except Exception as bug:
        return DuelhallError(f"a worker failed: {type(bug).__name__}: {bug}")
