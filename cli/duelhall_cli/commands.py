"""Registers every command."""

from collections.abc import Callable, Iterable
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
    games,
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

bot.app.command()(upload.upload)
bot.app.add_typer(hosted.app)
bot.app.command()(script.check)
bot.app.command()(script.trace)
bot.app.command()(script.facts)

COMMANDS: dict[str, Callable[..., None] | typer.Typer] = {
    "up": server.up,
    "serve": server.serve,
    "house": server.house,
    "runner": runner.runner,
    "play": play.play,
    "login": login.login,
    "logout": login.logout,
    "account": account.app,
    "bot": bot.app,
    "duel": duel.duel,
    "replay": replay.replay,
    "analyse": analyse.analyse,
    "lab": lab.app,
    "games": games.games,
    "rules": rules.rules,
    "history": history.history,
    "standings": standings.standings,
    "arena": arena.arena,
    "admin": admin.app,
    "db": db.app,
    "audit": audit.audit,
    "bench": bench.bench,
}


def _print_version(is_given: bool) -> None:
    if is_given:
        from importlib.metadata import version  # Imported here, as it is slow to load.

        print("duelhall", version("duelhall"))
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


def make_app(names: Iterable[str]) -> typer.Typer:
    """Return a command line that has these of the commands."""
    made = typer.Typer(
        help="A server for turn-based games between people and bots.",
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    made.callback()(_options)
    for name in names:
        if isinstance(command := COMMANDS[name], typer.Typer):
            made.add_typer(command, name=name)
        else:
            made.command(name)(command)
    return made


app = make_app(COMMANDS)
