"""Spreads a duel's games over processes, and replaces one that a bot hangs or kills."""

import contextlib
import itertools
import multiprocessing
import pickle
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from multiprocessing.connection import wait
from time import monotonic

from duelhall import BotError
from duelhall_lab.duels.contestant import Source
from duelhall_lab.duels.journal import NOBODY, Journal
from duelhall_lab.duels.played import Played
from duelhall_lab.duels.round import Round
from duelhall_lab.duels.terms import Terms
from duelhall_lab.duels.worker import work
from duelhall_lab.work.copies import as_at_home
from duelhall_lab.work.processes import kill, same_hashes
from duelhall_protocol import DuelhallError

_LOOK_EVERY = 0.1

# A worker is handed about this many seconds of games ahead, so that quick ones never wait.
_AHEAD = 0.02
_MOST_AHEAD = 32

# Loading may mean a large library, or a model.
_LOADING_SECONDS = 120


class _Worker:
    def __init__(self, duel: bytes) -> None:
        context = multiprocessing.get_context("spawn")
        self.journal = Journal()
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=work, args=(theirs, self.journal))
        with _inheritance():
            self._process.start()
        theirs.close()
        with contextlib.suppress(OSError):  # Its death is noticed with any other.
            self.pipe.send_bytes(duel)
        self.ready = False
        self.queue: deque[int] = deque()
        self.appetite = 1
        self._seen, self._seen_at, self._waited = self.journal.waiting, monotonic(), 0.0

    def waited(self) -> float:
        """How long a bot has been on one question. Time spent suspended does not count."""
        now, waiting = monotonic(), self.journal.waiting
        stuck = waiting == self._seen and waiting[0] != NOBODY
        self._waited = self._waited + min(now - self._seen_at, 1) if stuck else 0
        self._seen, self._seen_at = waiting, now
        return self._waited

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def kill(self) -> int | None:
        kill(self._process)
        self._process.join()
        self.pipe.close()
        return self._process.exitcode


@contextlib.contextmanager
def _inheritance() -> Iterator[None]:
    """A child starts deaf to Ctrl-C, and with sets of strings in the same order as every other."""
    with contextlib.ExitStack() as restore:
        restore.enter_context(same_hashes())
        if threading.current_thread() is threading.main_thread():
            earlier = signal.signal(signal.SIGINT, signal.SIG_IGN)
            restore.callback(signal.signal, signal.SIGINT, earlier)
        yield


class Pool:
    def __init__(
        self, terms: Terms, sources: Sequence[Source], names: Sequence[str], size: int
    ) -> None:
        self._terms = terms
        self._sources = sources
        self._size = size
        self._names = names
        try:
            self._duel = pickle.dumps((terms, sources, names))
        except (pickle.PicklingError, AttributeError, TypeError) as problem:
            raise BotError(
                f"a bot must pickle to reach a worker, or use jobs=0: {problem}"
            ) from None
        self._workers: list[_Worker] = []
        self._finished: dict[int, Played] = {}
        self._unplayed: Iterator[int] = iter(())

    def play(self, numbers: range) -> Iterator[Played]:
        """In the order of their numbers, whichever finishes first. Its workers stay for more."""
        self._unplayed = iter(numbers)
        while len(self._workers) < min(self._size, len(numbers)):
            self._workers.append(_Worker(self._duel))
        for number in numbers:
            while number not in self._finished:
                for worker in list(self._workers):
                    self._tend(worker)
                if number not in self._finished:
                    wait([worker.pipe for worker in self._workers], _LOOK_EVERY)
            yield self._finished.pop(number)

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()

    def _tend(self, worker: _Worker) -> None:
        patience = self._terms.patience if worker.ready else _LOADING_SECONDS
        alive = worker.is_alive()  # A bot's own child may hold the pipe open.
        try:
            self._collect(worker)
            self._feed(worker)
        except (EOFError, OSError):
            alive = False
        if not alive:
            self._replace(worker, None)
        elif worker.waited() > patience:
            self._replace(worker, patience)

    def _collect(self, worker: _Worker) -> None:
        while worker.pipe.poll():
            answer = worker.pipe.recv()
            if isinstance(answer, DuelhallError):
                raise answer
            worker.ready = True
            if answer:
                self._finished[worker.queue.popleft()] = answer
                thought = sum(map(sum, answer.seconds)) + 1e-6
                worker.appetite = min(_MOST_AHEAD, 1 + int(_AHEAD / thought))

    def _feed(self, worker: _Worker) -> None:
        while worker.ready and len(worker.queue) < worker.appetite:
            if (number := next(self._unplayed, None)) is None:
                return
            worker.queue.append(number)
            worker.pipe.send(number)

    def _replace(self, worker: _Worker, patience: float | None) -> None:
        """The bot that was thinking loses its game. The games behind it go to another worker."""
        self._workers.remove(worker)
        code, journal = worker.kill(), worker.journal
        side, _ = journal.waiting
        if patience is None:
            reason, why = "resignation", f"its process died (exit code {code})"
        else:
            reason, why = "timeout", f"no answer in {patience:g} seconds"
        if side == NOBODY:
            raise DuelhallError(f"a worker process died outside any bot (exit code {code})")
        if not (so_far := journal.read()):
            raise BotError(f"{self._names[side]} failed before its first move: {why}")
        so_far = so_far._replace(line=as_at_home(self._sources[side], so_far.line))
        number = worker.queue.popleft()
        self._finished[number] = Round(self._terms, number, self._names).forfeit(
            so_far, reason, why
        )
        self._unplayed = itertools.chain(worker.queue, self._unplayed)
        self._workers.append(_Worker(self._duel))
