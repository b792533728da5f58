"""Registers every command."""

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
app.command()(games.games)
app.command()(rules.rules)
app.command()(history.history)
app.command()(standings.standings)
app.command()(arena.arena)
app.add_typer(admin.app, name="admin")
app.add_typer(db.app, name="db")
app.command()(audit.audit)
app.command()(bench.bench)
