"""`db`: what needs the database itself."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from duelhall_cli.common import Db, ask_password, database_url, moment
from duelhall_protocol import DuelhallError

app = typer.Typer(help="Upgrade, back up, restore, copy and prune a database; appoint an operator.")

Replace = Annotated[bool, Option("--replace", help="Lose all that the target holds now.")]


@app.command()
def operator(name: Annotated[str, Argument(help="A person's.")], db: Db = None) -> None:
    """Make an operator, with a password that is asked for or piped in.

    An account of that name gets this password, and is signed out everywhere.
    """
    import asyncio

    from pydantic import BaseModel, ValidationError

    from duelhall_server.accounts.account import Name, Password
    from duelhall_server.accounts.operators import appoint
    from duelhall_server.accounts.passwords import hash_password
    from duelhall_server.storage.engine import for_writing
    from duelhall_server.storage.opening import open_existing

    class Operator(BaseModel):
        name: Name
        password: Password

    with open_existing(database_url(db)) as engine:
        try:
            password = ask_password(f"A new password for {name}", is_new=True)
            Operator(name=name, password=password)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            raise DuelhallError(f"{first['loc'][0]}: {first['msg']}") from None
        password_hash = asyncio.run(hash_password(password))
        with for_writing(engine).begin() as connection:
            is_new = appoint(connection, name, password_hash)
    old = "" if is_new else ", with this password in place of the old"
    print(f"{name} is an operator{old}. Sign in with `duelhall login {name}`, or on the page.")


@app.command()
def upgrade(db: Db = None) -> None:
    """Create or upgrade a database, as a server does when it starts. No server may be using it."""
    from duelhall_migrations import head
    from duelhall_server.storage.opening import name_of, open_to_serve

    with open_to_serve(database_url(db)) as engine:
        print(f"{name_of(engine)} is at revision {head()}.")


@app.command()
def backup(file: Annotated[Path, Argument(help="A new file.")], db: Db = None) -> None:
    """Save a database of either kind as one SQLite file, while the server runs."""
    from duelhall_server.storage.copying import back_up
    from duelhall_server.storage.opening import name_of, open_existing

    with open_existing(database_url(db), any_revision=True) as source:
        back_up(source, file)
        print(f"Saved {name_of(source)} as {file}, {file.stat().st_size:,} bytes.")


@app.command()
def restore(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="A backup.")],
    db: Db = None,
    replace: Replace = False,
) -> None:
    """Fill a database of either kind from a backup. No server may be using it."""
    from duelhall_server.storage.copying import url_of

    _copy(url_of(file), database_url(db), replace)


@app.command()
def copy(
    target: Annotated[str, Argument(metavar="URL", help="Such as postgresql://user@host/name.")],
    db: Db = None,
    replace: Replace = False,
) -> None:
    """Copy a database into another of either kind. Stop its server, or later moves stay behind."""
    _copy(database_url(db), target, replace)


def _copy(source_url: str, target_url: str, replace: bool) -> None:
    from duelhall_server.storage import copying
    from duelhall_server.storage.opening import open_existing

    with open_existing(source_url, any_revision=True) as source:
        counts = copying.copy(source, target_url, replace=replace)
    copied = ", ".join(f"{counts[table]:,} {table}" for table in ("accounts", "matches", "moves"))
    print(f"Copied {copied}, and all that goes with them.")


@app.command()
def prune(
    before: Annotated[
        str | None, Option(metavar="TIME", help="Matches that ended before this.")
    ] = None,
    days: Annotated[
        int | None, Option(min=0, max=36_500, help="Or more than so many days ago.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only count them.")] = False,
    db: Db = None,
) -> None:
    """Drop the moves of old matches, while the server runs. Results and ratings stay."""
    from duelhall_server.storage import actions, pruning
    from duelhall_server.storage.engine import for_writing
    from duelhall_server.storage.opening import open_existing

    if (before is None) == (days is None):
        raise typer.BadParameter("give either --before or --days")
    typed = moment("--before", before)
    limit = datetime.fromisoformat(typed) if typed else datetime.now(UTC) - timedelta(days or 0)
    with open_existing(database_url(db)) as engine:
        if dry_run:
            print(f"This would drop the moves of {pruning.prunable(engine, limit):,} matches.")
            return
        with for_writing(engine).begin() as connection:
            actions.record(connection, None, "prune moves", None, {"before": limit})
        print(f"Dropped the moves of {pruning.prune(engine, limit):,} matches.")
