"""The process in which a Dask worker's thread has its jobs done, one at a time.

Requests come pickled on standard input, and answers leave on standard output.
"""

import multiprocessing
import os
import pickle
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from duelhall import BotError
from duelhall_games import GameError
from duelhall_lab.cluster.builds import this_build
from duelhall_lab.cluster.packing import unpack
from duelhall_lab.work.processes import kill
from duelhall_protocol import DuelhallError


def main(root: Path) -> None:
    """Says its build, and then answers each job with its result, or with an error to raise."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a bot reads or prints stays out of both.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    jobs = SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    answer: object = this_build()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(answer, answers)
            answers.flush()
            answer = pickle.dumps(_outcome(jobs.get(), root))
    _leave()


def _outcome(job: bytes, root: Path) -> object:
    try:
        return unpack(job, root)()
    except BotError as refusal:
        return BotError(str(refusal))
    except (DuelhallError, GameError) as refusal:
        return DuelhallError(str(refusal))
    except Exception as bug:
        return DuelhallError(f"a worker failed: {type(bug).__name__}: {bug}")


def _listen(requests: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    """It leaves at once, in the middle of a job too, when its worker lets go or dies."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(requests))
    _leave()


def _leave() -> None:
    for child in multiprocessing.active_children():
        kill(child)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
