"""The `up`, `serve` and `house` commands, which run a server or its house bots."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from duelhall_cli.common import DEFAULT_URL, Db, gc_paused, warn_if_uncompiled
from duelhall_protocol import DuelhallError

# None means "not given", which leaves the choice to the DUELHALL_* variable and then the default.
Host = Annotated[
    str | None,
    typer.Option(
        help="The address to listen on. 0.0.0.0 lets your network in.", show_default="127.0.0.1"
    ),
]
Port = Annotated[
    int | None,
    typer.Option(help="The port to listen on. 0 takes any free port.", show_default="8765"),
]
PublicHost = Annotated[
    str | None, typer.Option(help="The server's DNS names, separated by commas.")
]
TlsCert = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Serve HTTPS with this PEM certificate.")
]
TlsKey = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The certificate's key, if it is in another file."),
]
# Not from DUELHALL_URL, which may name someone else's server.
OwnUrl = Annotated[str, typer.Option(help="The address of the server that uses this database.")]
NoRateLimits = Annotated[
    bool,
    typer.Option("--no-rate-limits", help="Lift the limits on rates and counts, for benchmarks."),
]
NoRunner = Annotated[
    bool,
    typer.Option(
        "--no-runner", envvar="DUELHALL_NO_RUNNER", help="Leave uploaded bots to other runners."
    ),
]
Nats = Annotated[
    str | None,
    typer.Option(
        help="A nats:// URL. Servers that share it and a PostgreSQL --db form one cluster."
    ),
]
Workers = Annotated[
    int | None,
    typer.Option(help="How many nodes to run on this port. It needs --nats.", show_default="1"),
]


def up(
    host: Host = None,
    port: Port = None,
    db: Db = None,
    public_host: PublicHost = None,
    no_rate_limits: NoRateLimits = False,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    no_runner: NoRunner = False,
) -> None:
    """Run a server, the house bots and a runner. Each flag is also a DUELHALL_* variable."""
    where = {"host": host, "port": port, "db": db, "public_host": public_host}
    tls = {"tls_cert": tls_cert, "tls_key": tls_key}
    _serve(no_rate_limits, with_house=True, with_runner=not no_runner, **where, **tls)


def serve(
    host: Host = None,
    port: Port = None,
    db: Db = None,
    public_host: PublicHost = None,
    no_rate_limits: NoRateLimits = False,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    nats: Nats = None,
    workers: Workers = None,
) -> None:
    """Run a server alone. Each flag is also a DUELHALL_* variable."""
    where = {"host": host, "port": port, "db": db, "public_host": public_host}
    tls = {"tls_cert": tls_cert, "tls_key": tls_key}
    cluster = {"nats": nats, "workers": workers}
    _serve(no_rate_limits, with_house=False, with_runner=False, **where, **tls, **cluster)


def house(db: Db = None, url: OwnUrl = DEFAULT_URL) -> None:
    """Give the house bots fresh tokens in a running server's database, and run them."""
    from duelhall_ops.serve.house import run_house_until_stopped
    from duelhall_server.core.logging_setup import start_logging
    from duelhall_server.core.settings import read_settings

    settings = read_settings(db=db)
    start_logging(settings.log_format)
    logging.getLogger("duelhall").setLevel(settings.log_level.upper())
    warn_if_uncompiled()
    run_house_until_stopped(settings.db, url)


def _serve(
    no_rate_limits: bool, *, with_house: bool, with_runner: bool, **flags: str | int | Path | None
) -> None:
    """Read the settings and serve until stopped, in one process or in several workers."""
    from duelhall_server.core.logging_setup import start_logging
    from duelhall_server.core.settings import read_settings

    def on_ready(url: str, lan_urls: list[str]) -> None:
        warn_if_uncompiled()
        if settings.log_format == "json":
            logging.getLogger("duelhall_server").info("up at %s", url, extra={"event": "started"})
            return
        print(f"Duelhall is up at {url} (Ctrl-C stops it)", flush=True)
        for lan_url in (each for each in lan_urls if each != url):
            print(f"Others on your network can open {lan_url}", flush=True)

    settings = read_settings(**flags, no_rate_limits=no_rate_limits or None)
    start_logging(settings.log_format, settings.log_level)
    with gc_paused():
        from duelhall_ops.serve import server, workers
    if settings.workers == 1:
        server.serve(settings, on_ready, with_house=with_house, with_runner=with_runner)
    elif with_house:
        raise DuelhallError("`up` is one server; for DUELHALL_WORKERS use `serve` and `house`")
    else:
        workers.serve_with_workers(settings, on_ready)
