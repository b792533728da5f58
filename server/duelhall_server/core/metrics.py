"""The Prometheus metrics at `/metrics`. None of them names a player or a match."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

_MOVE_BUCKETS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, float("inf"))


class MoveMetrics(Collector):
    """The metrics that change on every move. The library's own take a lock for each change."""

    def __init__(self) -> None:
        self.frames_encoded = 0
        self._counts = [0] * len(_MOVE_BUCKETS_S)
        self._total_s = 0.0

    def observe(self, seconds: float) -> None:
        """Count a move that took this long."""
        self._counts[bisect_left(_MOVE_BUCKETS_S, seconds)] += 1
        self._total_s += seconds

    def collect(self) -> Iterator[Metric]:
        yield CounterMetricFamily(
            "duelhall_frames_encoded", "Posted messages that were encoded", self.frames_encoded
        )
        bounds = [*(str(float(bound)) for bound in _MOVE_BUCKETS_S[:-1]), "+Inf"]
        yield HistogramMetricFamily(
            "duelhall_move_seconds",
            "From a move's arrival until it is committed and posted",
            buckets=list(zip(bounds, accumulate(self._counts), strict=True)),
            sum_value=self._total_s,
        )


class Metrics:
    """The metrics of one server."""

    def __init__(self) -> None:
        # A registry of its own, as one process can hold several servers.
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.connections = Gauge("duelhall_connections", "Open sockets", registry=registry)
        self.running = Gauge("duelhall_matches_running", "Running matches", registry=registry)
        self.nodes = Gauge("duelhall_nodes", "Nodes that this one knows of", registry=registry)
        self.hosting = Gauge("duelhall_hosting", "1 if it keeps the lobby", registry=registry)
        self.tasks = Gauge("duelhall_tasks", "Tasks on the event loop", registry=registry)
        self.finished = Counter(
            "duelhall_matches_finished", "Finished matches", ["game", "reason"], registry=registry
        )
        self.moves = MoveMetrics()
        registry.register(self.moves)
        self.refusals = Counter(
            "duelhall_refusals", "Refused requests on sockets", ["code"], registry=registry
        )
        self.runners = Gauge("duelhall_runners", "Runners that hold a lease", registry=registry)
        self.hosted_bots = Gauge(
            "duelhall_hosted_bots", "Hosted bots that should play", ["status"], registry=registry
        )
        self.builds = Gauge(
            "duelhall_builds_pending", "Uploads that await a verdict", registry=registry
        )
        self.runner_aborts = Counter(
            "duelhall_runner_aborts", "Matches aborted for a silent runner", registry=registry
        )
        self.ladder_pauses = Counter(
            "duelhall_ladder_pause_seconds",
            "Time for which ladders started no match, to spare a busy server",
            registry=registry,
        )
        self.http = Counter("duelhall_http_answers", "HTTP answers", ["status"], registry=registry)
