"""The `bot` commands that write, run and debug a bot, and manage its account."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, Url, log_to_terminal, url_flag, warn_if_uncompiled
from duelhall_protocol import DuelhallError

if TYPE_CHECKING:
    from duelhall.loader import BotSource

app = typer.Typer(help="Write, run and debug bots.")

BotName = Annotated[str, typer.Argument(help="The bot's name on the server.")]
Source = Annotated[
    str, typer.Argument(help="A built-in bot's name, or a bot's file, folder or zip.")
]


@app.command()
def new(
    file: Annotated[
        Path,
        typer.Argument(
            help="The file to write. Its suffix chooses the language: "
            ".py, .rules, .c, .cpp, .rs, .java, .go or .js."
        ),
    ],
    game: Annotated[str, typer.Option(help="The game that the bot plays.")] = "arcomage",
    language: Annotated[
        str | None,
        typer.Option(help="Write a folder with a bot.toml, in this language, such as cpp or rust."),
    ] = None,
) -> None:
    """Write a working bot to a new file or folder, as a starting point."""
    from duelhall.faults import shell_command
    from duelhall_bots.new_bots import write_bot

    bot = str(write_bot(file, game, language))
    print(f"Wrote {bot}, which plays {game}. Try it without a server:")
    print(" ", shell_command("duel", game, bot, "random"))
    print("Check it in the sandbox, as an arena or a server will run it:")
    print(" ", shell_command("arena", bot, "--check", "--game", game))
    print("Put it on a server's ladder, where it plays while your computer is off:")
    print(" ", shell_command("login", "--register"))
    print(" ", shell_command("bot", "upload", bot, "--as", "NAME", "--ladder", game))
    print("Or, once you have signed in, run it from this computer:")
    print(" ", shell_command("bot", "create", "NAME"))
    print(" ", shell_command("bot", "run", bot, "--ladder", game))


@app.command()
def create(name: BotName, url: Url = DEFAULT_URL) -> None:
    """Create an account for a bot. Its token is printed, and saved for `bot run`."""
    from duelhall import accounts, saved_tokens
    from duelhall.faults import shell_command

    name, token = accounts.create_bot(url, name.strip())
    print(f"{name} is ready. Its token is saved in {saved_tokens.path()}:", file=sys.stderr)
    print(token, flush=True)
    start = shell_command("bot", "run", "FILE", "--as", name, "--ladder", "GAME", *url_flag(url))
    print(f"To start it:\n  {start}", file=sys.stderr)


@app.command()
def rename(
    name: BotName,
    new_name: Annotated[str, typer.Argument(help="The name to give it.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Rename one of your bots. It keeps its tokens, ratings, history and places in contests."""
    renamed = ApiClient(url).request("PATCH", "bots", name, body={"name": new_name.strip()})["name"]
    _move_saved_token(url, name, renamed)
    print(f"{name} is renamed to {renamed}.")


@app.command()
def delete(
    name: BotName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")] = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Delete one of your bots permanently. Its matches stay, without its name."""
    if not yes:
        if not sys.stdin.isatty():
            raise DuelhallError(f"this deletes {name} for good; without a terminal, give --yes")
        typer.confirm(f"Delete {name} for good?", abort=True)
    ApiClient(url).request("DELETE", "bots", name)
    _move_saved_token(url, name, None)
    print(f"{name} is deleted.")


def _move_saved_token(url: str, name: str, new_name: str | None) -> None:
    """Store the bot's saved token, if there is one, under `new_name`. None deletes it."""
    from duelhall import saved_tokens

    with saved_tokens.edit_tokens(url) as tokens:
        token = tokens.bot(name)
        stale = {name.lower(), (new_name or name).lower()}
        tokens.bots = {bot: own for bot, own in tokens.bots.items() if bot.lower() not in stale}
        if token and new_name:
            tokens.bots[new_name] = token


@app.command()
def run(
    bot: Source,
    account: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="NAME",
            help="Use the saved token of this bot.",
            show_default="the bot named like the file, or your only bot",
        ),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(help="Use this token, not a saved one.", show_default="$DUELHALL_TOKEN"),
    ] = None,
    url: Url = DEFAULT_URL,
    ladder: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Join this ladder. Repeat for more.")
    ] = None,
    tournament: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Check in for this tournament.")
    ] = None,
    concurrency: Annotated[
        int, typer.Option(min=1, help="How many matches to play at once on each ladder.")
    ] = 1,
    max_matches: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Decline challenges while this many matches are running.",
            show_default="as many as it can keep up with",
        ),
    ] = None,
    move_ms: Annotated[
        int, typer.Option(min=1, help="The longest time to think about a move, in milliseconds.")
    ] = 1000,
    deck: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE|random", help="Play this deck, not the bot's own choice."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The seed of turn.rng.", show_default="secret")
    ] = None,
    bot_version: Annotated[
        str | None, typer.Option(help="Use this version label, not the bot's own.")
    ] = None,
    learn: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Train a script by dynamic scripting, and keep its weights in this file.",
        ),
    ] = None,
    learn_rules: Annotated[
        int, typer.Option(min=1, help="With --learn, how many rules to draw from each group.")
    ] = 1,
    faults: Annotated[
        Path,
        typer.Option(metavar="FOLDER", help="Where to save the positions in which the bot fails."),
    ] = Path("duelhall-faults"),
) -> None:
    """Connect a bot to a server. It accepts challenges, and reconnects by itself.

    After Ctrl-C it finishes its matches. A second Ctrl-C resigns them.
    """
    import duelhall
    from duelhall.deck_files import deck_from_argument
    from duelhall.packages import is_package_path
    from duelhall.saved_tokens import bot_token

    log_to_terminal()
    if not (bot.lower().endswith(".py") or is_package_path(Path(bot))):
        warn_if_uncompiled()
    if token is None and not account:
        token = os.environ.get("DUELHALL_TOKEN") or None
    if learn and token is None:
        token, account = bot_token(url, account, bot), None
    duelhall.run(
        _learning_bot(bot, learn, learn_rules) if learn else bot,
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


def _learning_bot(bot: str, weights: Path, rules: int) -> "BotSource":
    """Return a source for the script `bot` that learns, and keeps its weights in `weights`."""
    from functools import partial

    from duelhall.loader import BotFile
    from duelhall.local_bots import pin
    from duelhall_bots.rulebase.learner import OnlineLearner

    if not isinstance(script := pin(bot), BotFile) or script.path.suffix.lower() != ".rules":
        raise typer.BadParameter("--learn goes with a .rules file")
    return partial(OnlineLearner, script.path, script.code, weights, rules)


@app.command()
def withdraw(
    name: BotName,
    ladder: Annotated[str, typer.Option(metavar="NAME", help="The ladder to leave.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Remove a bot from a ladder, its standings and its marks. Its owner or an operator may."""
    ApiClient(url).request("DELETE", "ladders", ladder, "entries", name)
    print(f"{name} is withdrawn from {ladder}.")


@app.command()
def retry(
    bot: Source,
    file: Annotated[Path, typer.Argument(help="A position that was saved when the bot failed.")],
    pdb: Annotated[
        bool, typer.Option("--pdb", help="Open the debugger at an exception, or at Ctrl-C.")
    ] = False,
    unpickle: Annotated[
        bool, typer.Option("--unpickle", help="Trust a pickled memory, which can run any code.")
    ] = False,
) -> None:
    """Run a bot on a saved position and show the full traceback. Exits with 1 if it fails."""
    from duelhall.retry import retry_move

    if not retry_move(bot, file, unpickle=unpickle, debug=pdb):
        raise typer.Exit(1)
