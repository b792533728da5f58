"""Runs the command line, and reports any failure as one line on standard error."""

import atexit
import gc
import io
import os
import sys

import typer

from duelhall_protocol import DuelhallError
from duelhall_protocol.redaction import hide_passwords

# With Python's own, collections during the imports take up to a quarter of a short command's time.
_GC_THRESHOLD = 50_000


def main() -> None:
    """Run the command line. Exit with 1 on a failure, 2 on misuse and 130 on Ctrl-C."""
    gc.set_threshold(_GC_THRESHOLD)
    atexit.register(gc.freeze)  # Or Python searches every library for garbage as it exits.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has a code page, which lacks most characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] or ["--help"]
    app = _load_app(arguments[0])
    try:
        sys.exit(app(arguments, prog_name="duelhall", standalone_mode=False))
    except typer.TyperException as misuse:
        _fail(f"{misuse.format_message()} (see --help)", 2)
    except DuelhallError as failure:
        from duelhall.packages import BuildError  # Most commands never load the packages.

        if isinstance(failure, BuildError):  # A compiler's output needs its lines.
            sys.exit(f"duelhall: {failure}")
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


def _load_app(command: str) -> typer.Typer:
    """Return a command line that can run `command`, without the cost of setting up the others."""
    if command != "rules":
        from duelhall_cli.commands import COMMANDS, app, make_app

        return make_app([command]) if command in COMMANDS else app
    # A bot may start this one in every match, so the others are not even imported.
    from duelhall_cli.rules import rules

    alone = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    alone.callback()(lambda: None)  # Without one, Typer does not expect a lone command's name.
    alone.command()(rules)
    return alone


def _fail(message: str, status: int) -> None:
    """Print `message` on one line with any password hidden, and exit with `status`."""
    for typed in sys.argv[1:]:
        if "://" in typed:  # A space would end the URL, and leave the rest of its password showing.
            message = message.replace(typed, typed.replace(" ", "%20"))
    print("duelhall:", hide_passwords(" ".join(message.split())), file=sys.stderr)
    sys.exit(status)
