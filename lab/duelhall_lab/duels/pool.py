"""Spreads a duel's games over workers. A bot that hangs or kills its worker leaves that game."""

import itertools
import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import monotonic

from duelhall import BotError
from duelhall.charged_time import ChargedTime
from duelhall.supervisor import ChildDiedError, start_function, wait_for_any
from duelhall_lab.duels.game import DuelGame, Forfeit
from duelhall_lab.duels.journal import Journal
from duelhall_lab.duels.played import Played
from duelhall_lab.duels.terms import Terms
from duelhall_lab.duels.worker import serve_games
from duelhall_lab.execution.processes import worker_environment
from duelhall_lab.play.bots import Source
from duelhall_lab.play.remote_files import with_original_paths
from duelhall_protocol import DuelhallError

_POLL_INTERVAL_S = 0.1

# A worker is given about this many seconds of games in advance, so that quick ones never wait.
_PREFETCH_S = 0.02
_MAX_PREFETCH_GAMES = 32

# Loading may mean a large library, or a model.
_LOAD_TIMEOUT_S = 120


class _Worker:
    """A worker process, and the numbers of the games that it has yet to return."""

    def __init__(self, pickled_duel: bytes) -> None:
        self.journal = Journal()
        self.child = start_function(serve_games, self.journal, extra_env=worker_environment())
        self.is_ready = False
        self.assigned: deque[int] = deque()
        self.capacity = 1
        self._call, self._seen_at = self.journal.current_call(), monotonic()
        self._time: ChargedTime | None = None
        self.send(pickled_duel)

    def send(self, message: object) -> None:
        with suppress(ChildDiedError):  # `receive` reports it, after the games that it finished.
            self.child.send(message)

    def seconds_in_call(self) -> float:
        """Return how long a bot has been in its current call, less its waits for a busy machine."""
        call = self.journal.current_call()
        if not call or call != self._call:
            self._call, self._seen_at, self._time = call, monotonic(), None
        elif not self._time and monotonic() - self._seen_at > _POLL_INTERVAL_S:
            self._time = ChargedTime(self.child.pid)  # Sampling is not worth it for a quick call.
        return self._time.update() if self._time else 0

    def until_next_poll_s(self) -> float:
        return self._time.until_next_sample_s() if self._time else _POLL_INTERVAL_S


class DuelPool:
    """Up to `size` workers for one duel. They keep their bots loaded until `close`."""

    def __init__(
        self, terms: Terms, sources: Sequence[Source], names: Sequence[str], size: int
    ) -> None:
        self._terms = terms
        self._sources = sources
        self._size = size
        self._names = names
        try:
            self._pickled_duel = pickle.dumps((terms, sources, names))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise BotError(f"a bot must pickle to reach a worker, or use jobs=0: {error}") from None
        self._workers: list[_Worker] = []
        self._finished: dict[int, Played] = {}
        self._forfeits: dict[int, dict[int, Forfeit]] = {}
        """Those of each game that has to be played again, by seat."""
        self._unassigned: Iterator[int] = iter(())

    def play(self, numbers: range) -> Iterator[Played]:
        """Yield these games in the order of their numbers, whichever finishes first."""
        self._unassigned = iter(numbers)
        while len(self._workers) < min(self._size, len(numbers)):
            self._workers.append(_Worker(self._pickled_duel))
        for number in numbers:
            while number not in self._finished:
                for worker in list(self._workers):
                    self._poll(worker)
                if number not in self._finished:
                    wait_s = min(worker.until_next_poll_s() for worker in self._workers)
                    wait_for_any([worker.child for worker in self._workers], wait_s)
            self._forfeits.pop(number, None)
            yield self._finished.pop(number)

    def close(self) -> None:
        for worker in self._workers:
            worker.child.kill()

    def _poll(self, worker: _Worker) -> None:
        try:
            self._collect_games(worker)
        except ChildDiedError as death:
            self._forfeit(worker, "resignation", f"its {death}")
            return
        self._assign_games(worker)
        timeout_s = self._terms.move_timeout_s if worker.is_ready else _LOAD_TIMEOUT_S
        if worker.seconds_in_call() > timeout_s:
            self._forfeit(worker, "timeout", f"no answer in {timeout_s:g} seconds")

    def _collect_games(self, worker: _Worker) -> None:
        with suppress(TimeoutError):
            while True:
                if isinstance(played := worker.child.receive(0), DuelhallError):
                    raise played
                worker.is_ready = True
                if played:
                    self._finished[worker.assigned.popleft()] = played
                    game_s = sum(map(sum, played.seconds)) + 1e-6
                    worker.capacity = min(_MAX_PREFETCH_GAMES, 1 + int(_PREFETCH_S / game_s))

    def _assign_games(self, worker: _Worker) -> None:
        room = max(0, worker.capacity - len(worker.assigned)) if worker.is_ready else 0
        for number in itertools.islice(self._unassigned, room):
            worker.assigned.append(number)
            worker.send((number, self._forfeits.get(number, {})))

    def _forfeit(self, worker: _Worker, reason: str, cause: str) -> None:
        """Make the bot that was running leave its game, and give a new worker the others."""
        self._workers.remove(worker)
        exit_code = worker.child.kill()
        if not (call := worker.journal.current_call()):
            raise DuelhallError(f"a worker process died outside any bot (exit code {exit_code})")
        if not (partial_game := worker.journal.read_game()):
            raise BotError(f"{self._names[call.side]} failed before its first move: {cause}")
        line = with_original_paths(self._sources[call.side], partial_game.line)
        number = worker.assigned[0]
        game = DuelGame(self._terms, number, self._names, self._forfeits.get(number, {}))
        if played := game.forfeit(partial_game._replace(line=line), call.side, reason, cause):
            self._finished[worker.assigned.popleft()] = played
        self._forfeits[number] = game.forfeits
        self._unassigned = itertools.chain(worker.assigned, self._unassigned)
        self._workers.append(_Worker(self._pickled_duel))
