"""Registers every command, and reports any failure as one line on standard error."""

import io
import os
import sys
from typing import Annotated

import typer

from duelhall_cli import (
    account,
    admin,
    analyse,
    arena,
    audit,
    bench,
    bot,
    db,
    duel,
    history,
    hosted,
    lab,
    login,
    play,
    replay,
    rules,
    runner,
    script,
    server,
    standings,
    upload,
)
from duelhall_protocol import DuelhallError
from duelhall_protocol.redaction import hide_passwords

app = typer.Typer(
    help="A server for turn-based games between people and bots.",
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(is_given: bool) -> None:
    if is_given:
        from importlib.metadata import version  # Imported here, as it is slow to load.

        print("duelhall", version("duelhall"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


app.command()(server.up)
app.command()(server.serve)
app.command()(server.house)
app.command()(runner.runner)
app.command()(play.play)
app.command()(login.login)
app.command()(login.logout)
app.add_typer(account.app, name="account")
bot.app.command()(upload.upload)
bot.app.add_typer(hosted.app)
bot.app.command()(script.check)
bot.app.command()(script.trace)
bot.app.command()(script.facts)
app.add_typer(bot.app, name="bot")
app.command()(duel.duel)
app.command()(replay.replay)
app.command()(analyse.analyse)
app.add_typer(lab.app, name="lab")
app.command()(rules.rules)
app.command()(history.history)
app.command()(standings.standings)
app.command()(arena.arena)
app.add_typer(admin.app, name="admin")
app.add_typer(db.app, name="db")
app.command()(audit.audit)
app.command()(bench.bench)


def main() -> None:
    """Run the command line. Exit with 1 on a failure, 2 on misuse and 130 on Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has a code page, which lacks most characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="duelhall", standalone_mode=False))
    except typer.TyperException as misuse:
        _fail(f"{misuse.format_message()} (see --help)", 2)
    except DuelhallError as failure:
        _fail(str(failure), 1)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except Exception as bug:
        from duelhall_games import GameError  # Most commands never load the games.

        if isinstance(bug, GameError):
            _fail(str(bug), 1)
        if os.environ.get("DUELHALL_DEBUG"):
            raise
        _fail(f"{type(bug).__name__}: {bug} (DUELHALL_DEBUG=1 shows the traceback)", 1)


def _fail(message: str, status: int) -> None:
    """Print `message` on one line with any password hidden, and exit with `status`."""
    for typed in sys.argv[1:]:
        if "://" in typed:  # A space would end the URL, and leave the rest of its password showing.
            message = message.replace(typed, typed.replace(" ", "%20"))
    print("duelhall:", hide_passwords(" ".join(message.split())), file=sys.stderr)
    sys.exit(status)
