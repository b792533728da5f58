"""`bot new`, `create`, `run`, `withdraw` and `retry`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from duelhall_cli import bot_accounts
from duelhall_cli.common import DEFAULT_URL, Url, log_to_terminal, url_flag, warn_if_uncompiled
from duelhall_cli.remote import Remote

if TYPE_CHECKING:
    from duelhall.loading import BotSource

app = typer.Typer(help="Write, run and debug bots.")

Source = Annotated[
    str, typer.Argument(help="A built-in bot's name, or a .py, .rules or .toml file.")
]


@app.command()
def new(
    file: Annotated[Path, typer.Argument(help="Such as my-bot.py, or my-bot.rules for a script.")],
    game: Annotated[str, typer.Option(help="The game that it plays.")] = "arcomage",
) -> None:
    """Write a bot that works, to start from."""
    from duelhall.faults import command
    from duelhall_bots.new_bots import write_bot

    bot = str(write_bot(file, game))
    print(f"Wrote {bot}, which plays {game}. Try it without a server:")
    print(" ", command("duel", game, bot, "random"))
    print("Put it on a server's ladder:")
    print(" ", command("login", "--register"))
    print(" ", command("bot", "create", "NAME"))
    print(" ", command("bot", "run", bot, "--ladder", game))


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Its name on the server.")], url: Url = DEFAULT_URL
) -> None:
    """Get a bot of yours an account. Its token is saved for `bot run`, and printed."""
    from duelhall import accounts, saved_tokens
    from duelhall.faults import command

    name, token = accounts.create_bot(url, name.strip())
    print(f"{name} is ready. Its token is saved in {saved_tokens.path()}:", file=sys.stderr)
    print(token, flush=True)
    start = command("bot", "run", "FILE", "--as", name, "--ladder", "GAME", *url_flag(url))
    print(f"To start it:\n  {start}", file=sys.stderr)


app.command()(bot_accounts.rename)
app.command()(bot_accounts.delete)


@app.command()
def run(
    bot: Source,
    account: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="NAME",
            help="Whose saved token to use.",
            show_default="the file's namesake, or your only bot",
        ),
    ] = None,
    token: Annotated[
        str | None, typer.Option(help="In place of a saved one.", show_default="$DUELHALL_TOKEN")
    ] = None,
    url: Url = DEFAULT_URL,
    ladder: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A ladder to join. Repeat for more.")
    ] = None,
    tournament: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A tournament to check in for.")
    ] = None,
    concurrency: Annotated[int, typer.Option(min=1, help="Matches at once on each ladder.")] = 1,
    max_matches: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Decline challenges while so many matches run.",
            show_default="as many as it can keep up with",
        ),
    ] = None,
    move_ms: Annotated[int, typer.Option(min=1, help="The most time to think on a move.")] = 1000,
    deck: Annotated[
        str | None, typer.Option(metavar="NAME|FILE|random", help="Overrides the bot's own choice.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Seeds turn.rng.", show_default="secret")] = None,
    bot_version: Annotated[
        str | None, typer.Option(help="Overrides the bot's own version label.")
    ] = None,
    learn: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Do dynamic scripting with a script, and keep its weights here."
        ),
    ] = None,
    learn_rules: Annotated[int, typer.Option(min=1, help="To draw from each of its groups.")] = 1,
    faults: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where to save the positions in which it fails.")
    ] = Path("duelhall-faults"),
) -> None:
    """Connect a bot. It accepts challenges, and reconnects by itself.

    After Ctrl-C it finishes its matches. A second Ctrl-C resigns them.
    """
    import duelhall
    from duelhall.deck_files import deck_from_argument
    from duelhall.saved_tokens import bot_token

    log_to_terminal()
    if not bot.lower().endswith(".py"):
        warn_if_uncompiled()
    if token is None and not account:
        token = os.environ.get("DUELHALL_TOKEN") or None
    if learn and token is None:
        token, account = bot_token(url, account, bot), None
    duelhall.run(
        _learner(bot, learn, learn_rules) if learn else bot,
        url=url,
        token=token,
        account=account,
        ladders=ladder or (),
        tournaments=tournament or (),
        concurrency=concurrency,
        move_ms=move_ms,
        deck=None if deck is None else deck_from_argument(deck),
        seed=seed,
        version=bot_version,
        faults=faults,
        max_matches=max_matches,
    )


def _learner(bot: str, weights: Path, rules: int) -> "BotSource":
    from functools import partial

    from duelhall.loading import BotFile, pinned
    from duelhall_bots.rulebase.learner import OnlineLearner

    if not isinstance(script := pinned(bot), BotFile) or script.path.suffix.lower() != ".rules":
        raise typer.BadParameter("--learn goes with a .rules file")
    return partial(OnlineLearner, script.path, script.code, weights, rules)


@app.command()
def withdraw(
    name: Annotated[str, typer.Argument(help="Its name on the server.")],
    ladder: Annotated[str, typer.Option(metavar="NAME")],
    url: Url = DEFAULT_URL,
) -> None:
    """Take a bot off a ladder, and out of its standings and marks. For its owner or an operator."""
    Remote(url).ask("DELETE", "ladders", ladder, "entries", name)
    print(f"{name} is withdrawn from {ladder}.")


@app.command()
def retry(
    bot: Source,
    file: Annotated[Path, typer.Argument(help="A position that was saved with a fault.")],
    pdb: Annotated[
        bool, typer.Option("--pdb", help="Open the debugger at an exception, or at Ctrl-C.")
    ] = False,
    unpickle: Annotated[
        bool, typer.Option("--unpickle", help="Trust a pickled memory, which can run any code.")
    ] = False,
) -> None:
    """Run a bot on a saved position, with the full traceback. Exits with 1 if it fails again."""
    from duelhall import retrying

    if not retrying.retry(bot, file, unpickle=unpickle, debug=pdb):
        raise typer.Exit(1)
