"""Gives the runners their builds and their bots. It runs on the leader.

Each round reads what is stored, works out what should change, stores that and tells the runners. A
round follows each change, and another comes every second while there are runners.

A bot leaves a live runner only between matches. Until then it is given no new ones.
"""

import asyncio
import contextlib
import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from cachetools import TTLCache

from duelhall_games import Result
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Notice
from duelhall_server.accounts.sign_outs import Disconnector
from duelhall_server.core.ids import new_id
from duelhall_server.core.metrics import Metrics
from duelhall_server.core.settings import Settings
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.db.database import Database
from duelhall_server.hosting import log_store, runner_store, version_store
from duelhall_server.hosting.leases import Capacity, Lease, Leases
from duelhall_server.hosting.orders import Orders
from duelhall_server.hosting.packages import PackageStorage
from duelhall_server.hosting.placement import BotToPlace, BuildToPlace, place_bots, place_builds
from duelhall_server.hosting.runner_store import Assignment
from duelhall_server.hosting.runner_tokens import RunnerBearer
from duelhall_server.hosting.snapshot import HostedBot, Snapshot, read_snapshot
from duelhall_server.hosting.version_store import StoredVersion, Verdict
from duelhall_server.matches.directory import RunningMatch
from duelhall_server.matches.starter import MatchStarter
from duelhall_server.rpc.peers import Peers, WrongNodeError, procedure

log = logging.getLogger(__name__)

_MAX_POLL_WAIT_S = 5
_SWEEP_INTERVAL_S = 3600

# After this, a runner that could not build a version is asked again, as it may have been mended.
_RETRY_UNABLE_AFTER_S = 600
_MAX_UNABLE_REPORTS = 10_000

_MAX_ENDED_ASSIGNMENTS = 100_000

_NO_RUNNER = "no runner is online; an operator starts one with `duelhall runner`"


@dataclass(eq=False)
class Dispatcher:
    database: Database
    peers: Peers
    starter: MatchStarter
    disconnector: Disconnector
    packages: PackageStorage
    settings: Settings
    metrics: Metrics
    now: Callable[[], int]
    """Returns milliseconds that stand still while the server cannot be reached."""

    def __post_init__(self) -> None:
        self.leases = Leases(self.settings, self.now)
        self._connections, self._directory = self.starter.connections, self.starter.directory
        self._snapshot = Snapshot({}, {}, {}, [])
        self._unable: TTLCache[tuple[str, str], Verdict] = TTLCache(
            _MAX_UNABLE_REPORTS, _RETRY_UNABLE_AFTER_S
        )
        """By version and runner, what a runner said that could not build that version."""

        self._ended: TTLCache[Assignment, str] = TTLCache(
            _MAX_ENDED_ASSIGNMENTS, log_store.MAX_DELAY.total_seconds()
        )
        """The assignments whose logs may still arrive, each with the id of its runner's token."""

        self._problems: dict[str, str] = {}
        """By assignment, what its runner has to tell the bot's owner."""

        self._awaited: set[int] = set()
        """The bots for which something is to change when their matches have ended."""

        self._lock = asyncio.Lock()
        self._is_open = self._is_stale = False
        interval_s = min(1, self.settings.runner_lease_ms / 4000)
        self._rounds = PeriodicTask(self._run_round_if_due, interval_s)
        self._sweeping = PeriodicTask(self.packages.delete_expired, _SWEEP_INTERVAL_S)
        self.tasks = (self._rounds, self._sweeping)
        self._directory.on_end.append(self._on_match_end)
        self.peers.register(self._refresh_on_leader)

    async def open(self) -> None:
        async with self._lock:
            await self._run_round()
        self._is_open = True
        self._sweeping.wake()

    def close(self) -> None:
        """End the polls that are waiting, so that they do not hold up the server's stop."""
        self._is_open = False
        for lease in self.leases.by_runner.values():
            lease.wake()

    async def refresh(self) -> None:
        """Make a stored change take effect, from any node. If that fails, a later round will."""
        with contextlib.suppress(Refusal):
            await self.peers.call_leader(self._refresh_on_leader)

    @procedure("hosting.refresh")
    async def _refresh_on_leader(self) -> None:
        if not self._is_open:
            raise WrongNodeError
        await self.mark_stale()
        await self._rounds.run_now()

    async def mark_stale(self) -> None:
        self._is_stale = True

    # What runners ask

    async def poll(
        self, bearer: RunnerBearer, runner_id: str, name: str, capacity: Capacity, seen: str | None
    ) -> Orders:
        """Renew a runner's lease, and return its orders. Wait a while if it has `seen` them."""
        lease = self.leases.by_runner.get(runner_id)
        if not lease or (lease.token_id, lease.capacity) != (bearer.token_id, capacity):
            lease = await self._register(bearer, runner_id, name, capacity)
        self.leases.renew(lease)
        if self._is_open and (lease.orders is None or lease.orders.revision == seen):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(
                    min(_MAX_POLL_WAIT_S, self.settings.runner_lease_ms / 3000)
                ):
                    await lease.has_news.wait()
        if not (self._is_open and lease.orders and self.leases.by_runner.get(runner_id) is lease):
            raise Refusal(Code.UNAVAILABLE, "this lease cannot be renewed just now; poll again")
        return lease.orders

    async def leave(self, bearer: RunnerBearer, runner_id: str) -> None:
        """Give the work of a runner that is stopping to the others."""
        if self._own_lease(bearer, runner_id):
            await self.database.write(runner_store.remove, runner_id, has_died=False)
            await self.refresh()

    async def report_build(
        self,
        bearer: RunnerBearer,
        runner_id: str,
        version_id: str,
        verdict: Verdict,
        *,
        is_able: bool,
    ) -> None:
        """Store a runner's verdict, or note that it is unable to build the version."""
        await self.database.read(
            runner_store.check_has_version, bearer.token_id, runner_id, version_id
        )
        if is_able:
            await self.database.write(version_store.record_verdict, version_id, verdict)
        else:
            self._unable[version_id, runner_id] = verdict
            await self.database.write(runner_store.requeue_build, version_id, runner_id)
        await self.refresh()

    def report_problem(
        self, bearer: RunnerBearer, runner_id: str, assignment_id: str, problem: str | None
    ) -> None:
        lease = self._own_lease(bearer, runner_id)
        if not (lease and lease.orders and any(b.id == assignment_id for b in lease.orders.bots)):
            raise Refusal(Code.NOT_FOUND, "this runner has no such bot")
        self._problems[assignment_id] = problem or ""

    async def report_log(
        self, bearer: RunnerBearer, runner_id: str, match_id: str, seat: int, text: str
    ) -> None:
        """Store the log of a bot that this runner has, or has had until lately."""
        held = [each for each, token_id in self._ended.items() if token_id == bearer.token_id]
        if (runner := self._snapshot.runners.get(runner_id)) and runner.token_id == bearer.token_id:
            held += self._snapshot.assignments.values()
        bots = {each.account_id for each in held if each.runner_id == runner_id}
        kept = self.settings.logs_per_bot
        await self.database.write(log_store.put, bots, match_id, seat, log_store.clip(text), kept)

    def _own_lease(self, bearer: RunnerBearer, runner_id: str) -> Lease | None:
        lease = self.leases.by_runner.get(runner_id)
        return lease if lease and lease.token_id == bearer.token_id else None

    async def _register(
        self, bearer: RunnerBearer, runner_id: str, name: str, capacity: Capacity
    ) -> Lease:
        async with self._lock:  # Or a round that has not seen the runner would drop its lease.
            await self.database.write(runner_store.add, runner_id, bearer.token_id, name)
            lease = self.leases.ensure(runner_id, bearer.token_id, name)
            lease.token, lease.capacity = bearer.token, capacity
            self.leases.renew(lease)
            await self._run_round()
        log.info("the runner %s is online", name, extra={"event": "runner_online"})
        return lease

    # What owners are told

    def is_assigned(self, account_id: int) -> bool:
        return account_id in self._snapshot.assignments

    def is_online(self, account_id: int) -> bool:
        """Return whether a runner has connected the bot with its live version."""
        bot, connection = (
            self._snapshot.bots.get(account_id),
            self._connections.newest_of(account_id),
        )
        if not (bot and bot.live and connection and connection.is_runner):
            return False
        return connection.version == bot.live.label

    def problem_of_bot(self, account_id: int) -> str | None:
        """Return why a bot that should play does not, or not everywhere, if that is known."""
        if not self.leases.by_runner:
            return _NO_RUNNER
        if (bot := self._snapshot.bots.get(account_id)) is None:
            return "this bot is banned"
        if assignment := self._snapshot.assignments.get(account_id):
            return self._problems.get(assignment.id) or None
        if self._plays_elsewhere(account_id):
            return "it is finishing the matches that it began with its own token"
        if verdict := next(iter(self._reports_on(*bot.versions).values()), None):
            return f"no runner can build it: {verdict.problem}"
        return "no runner has room for it"

    def problem_of_build(self, version: StoredVersion) -> str | None:
        """Return why a queued version may wait for long, if it may."""
        if not self.leases.by_runner:
            return _NO_RUNNER
        if verdict := next(iter(self._reports_on(version).values()), None):
            return f"it waits for another runner, as one cannot build it: {verdict.problem}"
        return None

    # A round

    def _on_match_end(self, match: RunningMatch, _: Result) -> None:
        if not self._awaited.isdisjoint(match.players):
            self._is_stale = True
            self._rounds.wake()

    async def _run_round_if_due(self) -> None:
        async with self._lock:
            if self._is_stale or self.leases.by_runner:
                await self._run_round()

    async def _run_round(self) -> None:
        self._is_stale = False
        try:
            for runner_id in self.leases.lapsed():
                await self.database.write(runner_store.remove, runner_id, has_died=True)
                name = self.leases.by_runner[runner_id].name
                log.warning("the runner %s has gone silent", name, extra={"event": "runner_lost"})
            snapshot = await self._read()
            # Both must run, whatever the first returns.
            if await self._assign_bots(snapshot) | await self._assign_builds(snapshot):
                snapshot = await self._read()
            await self._publish(snapshot)
        except Refusal:
            self._is_stale = True
            raise

    async def _read(self) -> Snapshot:
        labels: defaultdict[int, set[str]] = defaultdict(set)
        for account_id in self._snapshot.bots:
            connections = self._connections.for_account(account_id)
            labels[account_id] = {each.version for each in connections if each.is_runner}
        for match in self._directory.newest_first():
            for account_id, label in match.hosted_versions.items():
                labels[account_id].add(label)
        snapshot = await self.database.read(read_snapshot, labels)
        self.leases.match(snapshot)
        return snapshot

    async def _assign_bots(self, snapshot: Snapshot) -> bool:
        """Begin and end the assignments that are due. Return whether there were any."""
        self._set_hosted({bot.id for bot in snapshot.bots.values() if bot.live and not bot.paused})
        hosted, current = self._connections.hosted, snapshot.assignments
        wanted = [
            self._to_place(bot, current.get(bot.id))
            for bot in snapshot.bots.values()
            if self._hosted_labels(bot.id)
            or (bot.id in hosted and not self._plays_elsewhere(bot.id))
        ]
        room = {key: each.max_bots for key, each in self.leases.capacities().items()}
        places = place_bots(wanted, room)
        leaving = {bot for bot, each in current.items() if places.get(bot) != each.runner_id}
        ended = {bot for bot in leaving if self._may_leave(snapshot.bots.get(bot), current[bot])}
        begun = [
            Assignment(new_id(), bot, runner_id)
            for bot, runner_id in places.items()
            if runner_id and (bot not in current or bot in ended)
        ]
        # Before the write, during which no match may start for a bot that is to leave.
        ready = self._connections.ready_on_runner = hosted & (current.keys() - leaving)
        self._awaited = (hosted | current.keys()) - ready
        if ended or begun:
            leases = self.leases.by_runner
            tokens = {a: runner_store.play_token(leases[a.runner_id].token, a) for a in begun}
            await self.database.write(runner_store.reassign, [current[b].id for b in ended], tokens)
            self._connections.ready_on_runner |= hosted & {
                assignment.account_id for assignment in begun
            }
        return bool(ended or begun)

    def _set_hosted(self, hosted: set[int]) -> None:
        message = "this bot is now hosted, and a runner takes it over when its matches have ended"
        for account_id in hosted - self._connections.hosted:
            own = [each for each in self._connections.for_account(account_id) if not each.is_runner]
            self._connections.send_all(own, Notice(type="notice", code="hosted", message=message))
        self._connections.hosted = hosted

    def _to_place(self, bot: HostedBot, assignment: Assignment | None) -> BotToPlace:
        running = self._directory.for_account(bot.id)
        return BotToPlace(
            bot.id,
            assignment.runner_id if assignment else None,
            unable=self._reports_on(*bot.versions).keys(),
            is_playing=bool(running),
            is_movable=not any(match.challenge for match in running),
        )

    def _may_leave(self, bot: HostedBot | None, assignment: Assignment) -> bool:
        """Return whether a bot's runner has no match of it that it could finish."""
        if bot is None or not self.starter.match_count(bot.id) or self._plays_elsewhere(bot.id):
            return True
        unbuilt = {v.label for v in bot.versions if (v.id, assignment.runner_id) in self._unable}
        labels = self._hosted_labels(bot.id)
        return bool(labels) and labels <= unbuilt

    def _hosted_labels(self, account_id: int) -> set[str]:
        """Return the versions in the bot's running hosted seats."""
        seats = (match.hosted_versions for match in self._directory.for_account(account_id))
        return {versions[account_id] for versions in seats if account_id in versions}

    def _plays_elsewhere(self, account_id: int) -> bool:
        """Return whether the bot has running matches, and began them all with its own token."""
        return bool(self._directory.for_account(account_id)) and not self._hosted_labels(account_id)

    def _reports_on(self, *versions: StoredVersion) -> dict[str, Verdict]:
        """Return what each runner said that is online and unable to build one of the versions."""
        return {
            runner_id: verdict
            for version in versions
            for runner_id in self.leases.by_runner
            if (verdict := self._unable.get((version.id, runner_id)))
        }

    async def _assign_builds(self, snapshot: Snapshot) -> bool:
        """Start builds, and reject those that no runner can do. Return whether there were any."""
        slots = {key: each.build_slots for key, each in self.leases.capacities().items()}
        builders = {key for key in self.leases.by_runner if slots.get(key) != 0}
        builds, has_rejected = [], False
        for version in snapshot.builds:
            reports = self._reports_on(version)
            if reports and builders <= reports.keys():
                verdict = next(iter(reports.values()))
                await self.database.write(version_store.record_verdict, version.id, verdict)
                has_rejected = True
            else:
                owner = snapshot.bots[version.account_id].owner_id
                builds.append(BuildToPlace(version.id, owner, version.runner_id, reports.keys()))
        if places := place_builds(builds, slots):
            await self.database.write(runner_store.start_builds, places)
        return has_rejected or bool(places)

    async def _publish(self, snapshot: Snapshot) -> None:
        """Tell the runners, and then close the sockets of the assignments that have ended."""
        ended = set(self._snapshot.assignments.values()) - set(snapshot.assignments.values())
        self._ended.update({a: self._snapshot.runners[a.runner_id].token_id for a in ended})
        self._snapshot = snapshot
        self.leases.publish(snapshot)
        self._update_metrics()
        for assignment in ended:
            self._problems.pop(assignment.id, None)
        close, reason = self.disconnector.close_for_tokens, "this runner no longer has this bot"
        await asyncio.gather(*(close(each.account_id, [each.id], reason) for each in ended))

    def _update_metrics(self) -> None:
        hosted = self._connections.hosted
        online = sum(map(self.is_online, hosted))
        self.metrics.hosted_bots.labels("online").set(online)
        self.metrics.hosted_bots.labels("waiting").set(len(hosted) - online)
        self.metrics.runners.set(len(self.leases.by_runner))
        self.metrics.builds.set(len(self._snapshot.builds))
