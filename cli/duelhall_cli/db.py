"""The `db` commands, which open the database directly."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from duelhall_cli.common import Db, ask_password, database_url, parse_time_flag
from duelhall_protocol import DuelhallError

if TYPE_CHECKING:
    from duelhall_server.db.copies.backups import CopyReport

app = typer.Typer(
    help="Upgrade, back up, restore, copy or prune a database, or appoint an operator."
)

Replace = Annotated[bool, Option("--replace", help="Delete everything that the target holds.")]


@app.command()
def operator(
    name: Annotated[str, Argument(help="The person's account name.")], db: Db = None
) -> None:
    """Make a person an operator. The password is asked for, or read from a pipe.

    If the account exists, it gets this password and is signed out everywhere.
    """
    import asyncio

    from pydantic import BaseModel, ValidationError

    from duelhall_protocol.validation import explain
    from duelhall_server.accounts.names import Name, Password
    from duelhall_server.accounts.operators import appoint
    from duelhall_server.accounts.passwords import hash_password
    from duelhall_server.db.engine import for_writing
    from duelhall_server.db.opening import open_existing

    class Operator(BaseModel):
        name: Name
        password: Password

    with open_existing(database_url(db)) as engine:
        try:
            password = ask_password(f"A new password for {name}", is_new=True)
            Operator(name=name, password=password)
        except ValidationError as invalid:
            raise DuelhallError(explain(invalid.errors()[0])) from None
        password_hash = asyncio.run(hash_password(password))
        with for_writing(engine).begin() as connection:
            is_new = appoint(connection, name, password_hash)
    old = "" if is_new else ", with this password in place of the old"
    print(f"{name} is an operator{old}. Sign in with `duelhall login {name}`, or on the page.")


@app.command()
def runner_token(
    name: Annotated[str, Argument(help="The token's name, as operators see it.")],
    file: Annotated[Path, Argument(help="The file that keeps the token.")],
    db: Db = None,
) -> None:
    """Make sure that a file holds a valid runner token. A new one revokes others of its name."""
    from duelhall.files import read_limited, write_atomically
    from duelhall_server.db.engine import for_writing
    from duelhall_server.db.opening import open_existing
    from duelhall_server.hosting.runner_tokens import provide_runner_token

    try:
        content = read_limited(file, 1024, "a token's file") if file.exists() else b""
        kept = content.decode(errors="replace").strip()
        if kept and not kept.startswith("dhr_"):
            raise DuelhallError(f"{file} holds something other than a runner token")
        with open_existing(database_url(db)) as engine, for_writing(engine).begin() as connection:
            token = provide_runner_token(connection, name, kept or None)
            write_atomically(file, f"{token}\n".encode(), private=True)
    except OSError as error:
        raise DuelhallError(f"cannot keep a token in {file}: {error.strerror}") from None
    print(f"{file} holds {'a valid' if token == kept else 'a new'} runner token.")


@app.command()
def upgrade(db: Db = None) -> None:
    """Create or upgrade a database, as a server does when it starts. No server may be using it."""
    from duelhall_migrations import head
    from duelhall_server.db import opening
    from duelhall_server.db.urls import name_of

    with opening.open_exclusively(database_url(db)) as engine, opening.explain_errors(engine):
        opening.upgrade(engine)
        print(f"{name_of(engine)} is at revision {head()}.")


@app.command()
def backup(file: Annotated[Path, Argument(help="The file to create.")], db: Db = None) -> None:
    """Save a SQLite or PostgreSQL database as one SQLite file. The server may be running."""
    from duelhall_server.db.copies.backups import back_up
    from duelhall_server.db.opening import open_existing
    from duelhall_server.db.urls import name_of

    if re.match(r"[\w+]{2,}:[/\\]", str(file)):  # An error would quote it, password and all.
        raise typer.BadParameter("a backup is a file, such as monday.db; a URL goes after --db")
    with open_existing(database_url(db), any_revision=True) as source:
        back_up(source, file)
        print(f"Saved {name_of(source)} as {file}, {file.stat().st_size:,} bytes.")


@app.command()
def restore(
    file: Annotated[
        Path, Argument(exists=True, dir_okay=False, help="A file written by `db backup`.")
    ],
    db: Db = None,
    replace: Replace = False,
    keep_access: Annotated[
        bool,
        Option(
            "--keep-access",
            help="Trust that no token or invitation was cancelled since the backup.",
        ),
    ] = False,
) -> None:
    """Fill a SQLite or PostgreSQL database from a backup. No server may be using it.

    Matches, tokens and invitations may have ended since the backup. Unless the database that is
    replaced shows otherwise, running matches continue unrated, people must sign in again, and
    unused invitations get new codes.
    """
    from duelhall_server.db.copies import backups
    from duelhall_server.db.opening import open_existing

    target = database_url(db)
    with open_existing(backups.sqlite_url(file), any_revision=True) as source:
        _print_copied(backups.restore(source, target, replace=replace, keep_access=keep_access))


@app.command()
def copy(
    target: Annotated[
        str, Argument(metavar="URL", help="The target, such as postgresql://user@host/name.")
    ],
    db: Db = None,
    replace: Replace = False,
) -> None:
    """Copy a stopped server's data into another database. Running matches continue there."""
    from duelhall_server.db.copies import backups
    from duelhall_server.db.opening import open_existing

    with open_existing(database_url(db), any_revision=True) as source:
        _print_copied(backups.copy(source, target, replace=replace))


def _print_copied(copied: "CopyReport") -> None:
    counts = (f"{copied.rows[table]:,} {table}" for table in ("accounts", "matches", "moves"))
    print(f"Copied {', '.join(counts)}, and all that goes with them.", *copied.changes, sep="\n")


@app.command()
def prune(
    before: Annotated[
        str | None, Option(metavar="TIME", help="Prune the matches that ended before this time.")
    ] = None,
    days: Annotated[
        int | None,
        Option(
            min=0, max=36_500, help="Prune the matches that ended more than this many days ago."
        ),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count the matches, and change nothing.")
    ] = False,
    db: Db = None,
) -> None:
    """Delete the moves of old matches, keeping results and ratings. The server may be running."""
    from duelhall_server.accounts import operator_log
    from duelhall_server.db.engine import for_writing
    from duelhall_server.db.opening import open_existing
    from duelhall_server.history import pruning

    if (before is None) == (days is None):
        raise typer.BadParameter("give either --before or --days")
    typed = parse_time_flag("--before", before)
    limit = datetime.fromisoformat(typed) if typed else datetime.now(UTC) - timedelta(days or 0)
    with open_existing(database_url(db)) as engine:
        if dry_run:
            print(
                f"This would drop the moves of {pruning.count_prunable(engine, limit):,} matches."
            )
            return
        with for_writing(engine).begin() as connection:
            operator_log.record(connection, None, "prune moves", None, {"before": limit})
        print(f"Dropped the moves of {pruning.prune(engine, limit):,} matches.")
