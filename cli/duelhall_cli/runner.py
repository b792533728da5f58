"""The `runner` command, which builds and plays uploaded bots."""

import logging
import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from duelhall_cli.common import DEFAULT_URL, Url
from duelhall_protocol import DuelhallError

_TOKEN_VARIABLE = "DUELHALL_RUNNER_TOKEN"
_SPARE_FILES = 1024


def runner(
    url: Url = DEFAULT_URL,
    token_file: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            envvar="DUELHALL_RUNNER_TOKEN_FILE",
            help=f"A file that holds the runner token, in place of ${_TOKEN_VARIABLE}.",
        ),
    ] = None,
    trusted: Annotated[
        bool, Option("--trusted", help="Use no sandbox. Bots can then do whatever you can.")
    ] = False,
    name: Annotated[
        str | None, Option(help="The name that operators see.", show_default="the host's name")
    ] = None,
    memory_mb: Annotated[
        int,
        Option(
            min=200,
            max=1_000_000,
            envvar="DUELHALL_RUNNER_MEMORY_MB",
            help="The memory limit of a bot in one match.",
        ),
    ] = 1024,
    seats: Annotated[
        int | None,
        Option(
            min=2,
            max=10_000,
            envvar="DUELHALL_RUNNER_SEATS",
            help="How many bots may play at once on ladders. Tournaments and challenges each get "
            "as many again.",
            show_default="what the cores and the memory allow",
        ),
    ] = None,
    max_bots: Annotated[
        int,
        Option(min=1, max=10_000, envvar="DUELHALL_RUNNER_MAX_BOTS", help="The most bots to host."),
    ] = 1000,
    log_format: Annotated[
        Literal["text", "json"], Option(envvar="DUELHALL_LOG_FORMAT", help="The log's format.")
    ] = "text",
) -> None:
    """Build and play the bots that are uploaded to a server, each in a sandbox.

    After Ctrl-C it finishes its matches. A second Ctrl-C leaves them to the next runner.
    """
    from duelhall.http import base_url, is_unencrypted_remote
    from duelhall_ops.runner.config import RunnerConfig
    from duelhall_ops.runner.service import run_runner
    from duelhall_ops.serve.open_files import raise_file_limit
    from duelhall_server.core.logging_setup import start_logging

    config = RunnerConfig(
        base_url(url),
        _read_token(token_file),
        trusted=trusted,
        name=name,
        memory_mb=memory_mb,
        seats=seats,
        max_bots=max_bots,
        private=(token_file,) if token_file else (),
    )
    start_logging(log_format)
    log = logging.getLogger("duelhall_runner")
    log.setLevel(logging.INFO)
    if is_unencrypted_remote(url):
        log.warning("%s has no TLS, so tokens and bots' code cross the network unencrypted", url)
    raise_file_limit(max_bots + _SPARE_FILES)
    run_runner(config)


def _read_token(file: Path | None) -> str:
    """Return the token in `file`, or else take the one in the environment out of it."""
    from duelhall.files import read_limited

    token = os.environ.pop(_TOKEN_VARIABLE, "")
    if file:
        try:
            content = read_limited(file, 1024, "a token's file")
        except OSError as error:
            raise DuelhallError(f"cannot read {file}: {error.strerror}") from None
        # PowerShell's `>` writes UTF-16.
        is_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        token = content.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    token = token.strip()
    if not (token.startswith("dhr_") and token.isascii() and token.isprintable()):
        raise DuelhallError(
            f"{file or _TOKEN_VARIABLE} holds no runner token; an operator gets one, which looks "
            "like dhr_..., from `duelhall admin runner token create NAME`"
        )
    return token
