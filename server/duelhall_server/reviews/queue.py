"""The reviews that are waiting or being worked out. Only the leader has any."""

import asyncio
import logging
import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from cachetools import TTLCache

from duelhall_games import Game, Replay
from duelhall_protocol import Code, Refusal
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.db.database import Database
from duelhall_server.history.replay_files import replay_of
from duelhall_server.matches.finished import load_finished
from duelhall_server.matches.log import MatchLog
from duelhall_server.matches.replay import replay
from duelhall_server.reviews import review_store
from duelhall_server.reviews.judge import Judge, JudgeError
from duelhall_server.reviews.secrecy import StoredReview, with_public_moves
from duelhall_server.rpc.peers import Peers, procedure
from duelhall_server.rules.catalog import RulesCatalog
from duelhall_server.rules.levels import can_review

log = logging.getLogger(__name__)

# For so long a failure is the answer, or a client that polls would start the work again and again.
_FAILURE_MEMORY_S = 60


class Progress(NamedTuple):
    ahead: int
    """How many other reviews come first."""

    done: float
    """The share of this one that has been worked out."""


@dataclass
class _Job:
    limit_key: str
    guest_address: str | None
    """Set if a guest has asked. Guests are free to make, so an address's share one limit."""

    done: float = 0


@dataclass(eq=False)
class ReviewQueue:
    """Has the judge work out one review at a time, in the order asked, and stores each."""

    database: Database
    catalog: RulesCatalog
    peers: Peers
    limiter: Limiter
    tasks: BackgroundTasks
    judge: Judge | None
    time_limit_ms: int

    def __post_init__(self) -> None:
        self._jobs: dict[str, _Job] = {}
        self._failures: TTLCache[str, Refusal] = TTLCache(math.inf, _FAILURE_MEMORY_S)
        self._judging = asyncio.Lock()
        self.peers.register(self._request_on_leader)

    async def request(
        self, match_id: str, limit_key: str, guest_address: str | None
    ) -> Progress | None:
        """See that a match is being reviewed, or refuse. Return None if its review is stored."""
        progress = await self.peers.call_leader(
            self._request_on_leader, match_id, limit_key, guest_address
        )
        return Progress(*progress) if progress else None

    @procedure("reviews.request")
    async def _request_on_leader(
        self, match_id: str, limit_key: str, guest_address: str | None
    ) -> tuple[int, float] | None:
        if failure := self._failures.get(match_id):
            raise Refusal(*failure.args)
        if match_id not in self._jobs:
            if await self.database.read(review_store.is_stored, match_id):
                return None
            self._check_limits(limit_key, guest_address)
            game, match_log = await load_finished(self.database, self.catalog, match_id, "reviewed")
            _check_can_review(game, match_log)
            if all(move.is_departure for move in match_log.moves):
                empty = StoredReview(turns=[], calibrated=False)
                await self.database.write(review_store.save, match_id, empty)
                return None
            if not self.judge:
                raise Refusal(Code.FORBIDDEN, "this server makes no reviews")
            if match_id not in self._jobs:  # Another reader may have asked meanwhile.
                self._check_limits(limit_key, guest_address)
                self.limiter.reviews.charge(limit_key)
                self._jobs[match_id] = _Job(limit_key, guest_address)
                self.tasks.start(self._run(self.judge, game, match_log))
        return list(self._jobs).index(match_id), self._jobs[match_id].done

    def _check_limits(self, limit_key: str, guest_address: str | None) -> None:
        own = sum(job.limit_key == limit_key for job in self._jobs.values())
        self.limiter.own_waiting_reviews.check(own)
        if guest_address:
            shared = sum(job.guest_address == guest_address for job in self._jobs.values())
            self.limiter.guests_waiting_reviews.check(shared)
        self.limiter.waiting_reviews.check(len(self._jobs))
        self.limiter.reviews.check(limit_key)

    async def _run(self, judge: Judge, game: Game, match_log: MatchLog) -> None:
        match_id = match_log.setup.id
        try:
            async with self._judging:
                await self._review(judge, game, match_log)
        except Refusal as refusal:
            self._failures[match_id] = refusal
        except TimeoutError:
            log.warning("the review of match %s has run out of time", match_id)
            limit = f"{self.time_limit_ms / 1000:g} s"
            self._failures[match_id] = _failure(f"took longer than the limit of {limit}")
        except Exception as error:
            is_explained = isinstance(error, JudgeError)
            message = "the review of match %s has failed: %s"
            log.error(message, match_id, error, exc_info=not is_explained)
            self._failures[match_id] = _failure("has failed, and the server's log has the cause")
        finally:
            del self._jobs[match_id]

    async def _review(self, judge: Judge, game: Game, match_log: MatchLog) -> None:
        match_id = match_log.setup.id
        recorded = await asyncio.to_thread(_replay_for_judge, game, match_log)
        on_progress = partial(setattr, self._jobs[match_id], "done")
        async with asyncio.timeout(self.time_limit_ms / 1000):
            estimates = await judge.review(recorded, on_progress)
        stored = await asyncio.to_thread(with_public_moves, game, match_log, estimates)
        await self.database.write(review_store.save, match_id, stored)


def _check_can_review(game: Game, match_log: MatchLog) -> None:
    if not can_review(game):
        raise Refusal(Code.FORBIDDEN, f"{game.id} has no reviews, as it cannot be searched")
    if match_log.setup.sandbox:
        raise Refusal(Code.FORBIDDEN, "a sandbox has no review, as it has no opponent")


def _replay_for_judge(game: Game, match_log: MatchLog) -> Replay:
    return replay_of(replay(game, match_log), game.rules)


def _failure(what_happened: str) -> Refusal:
    message = f"the review {what_happened}; ask again in a minute"
    return Refusal(Code.UNAVAILABLE, message, _FAILURE_MEMORY_S * 1000)
