"""`up`, `serve` and `house`."""

import logging
from typing import Annotated

import typer

from duelhall_cli.common import DEFAULT_URL, Db, Url, lasting_imports, warn_if_uncompiled

# None means "not given", which leaves the choice to the DUELHALL_* variable and then the default.
Host = Annotated[
    str | None, typer.Option(help="0.0.0.0 lets your network in.", show_default="127.0.0.1")
]
Port = Annotated[int | None, typer.Option(help="0 takes any free port.", show_default="8765")]
PublicHost = Annotated[
    str | None, typer.Option(help="One more Host to answer to on loopback, for a proxy in front.")
]
NoRateLimits = Annotated[
    bool,
    typer.Option("--no-rate-limits", help="Lift the limits on rates and counts, for benchmarks."),
]


def up(
    host: Host = None,
    port: Port = None,
    db: Db = None,
    public_host: PublicHost = None,
    no_rate_limits: NoRateLimits = False,
) -> None:
    """Run a server with the house bots on its ladders. Each flag is also a DUELHALL_* variable."""
    _serve(host, port, db, public_host, no_rate_limits, with_house=True)


def serve(
    host: Host = None,
    port: Port = None,
    db: Db = None,
    public_host: PublicHost = None,
    no_rate_limits: NoRateLimits = False,
) -> None:
    """Run the server alone. Each flag is also a DUELHALL_* variable."""
    _serve(host, port, db, public_host, no_rate_limits, with_house=False)


def house(db: Db = None, url: Url = DEFAULT_URL) -> None:
    """Give the house bots fresh tokens in a running server's database, and run them."""
    from duelhall.stopping import run_until_stopped
    from duelhall_ops.house import run_house
    from duelhall_server.logging_setup import start_logging
    from duelhall_server.settings import read_settings

    settings = read_settings(db=db)
    start_logging(settings.log_format)
    logging.getLogger("duelhall").setLevel(settings.log_level.upper())
    warn_if_uncompiled()
    run_until_stopped(run_house(settings.db, url))


def _serve(
    host: str | None,
    port: int | None,
    db: str | None,
    public_host: str | None,
    no_rate_limits: bool,
    *,
    with_house: bool,
) -> None:
    from duelhall_server.logging_setup import start_logging
    from duelhall_server.settings import read_settings

    def on_ready(url: str, lan_urls: list[str]) -> None:
        warn_if_uncompiled()
        if settings.log_format == "json":
            logging.getLogger("duelhall_server").info("up at %s", url, extra={"event": "started"})
            return
        print(f"Duelhall is up at {url} (Ctrl-C stops it)", flush=True)
        for lan_url in lan_urls:
            print(f"Others on your network can open {lan_url}", flush=True)

    settings = read_settings(
        host=host, port=port, db=db, public_host=public_host, no_rate_limits=no_rate_limits or None
    )
    start_logging(settings.log_format, settings.log_level)
    with lasting_imports():
        from duelhall_ops import serve
    serve.serve(settings, on_ready, with_house=with_house)
