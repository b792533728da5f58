"""The Prometheus metrics at `/metrics`. None of them names a player or a match."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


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
        self.encoded = Counter(
            "duelhall_frames_encoded", "Posted messages that were encoded", registry=registry
        )
        self.finished = Counter(
            "duelhall_matches_finished", "Finished matches", ["game", "reason"], registry=registry
        )
        self.moves = Histogram(
            "duelhall_move_seconds",
            "From a move's arrival until it is committed and posted",
            buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
            registry=registry,
        )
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
        self.http = Counter("duelhall_http_answers", "HTTP answers", ["status"], registry=registry)
