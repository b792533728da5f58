"""The commands for rule scripts: `bot check`, `bot trace` and `bot facts`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from duelhall_protocol import DuelhallError

AsJson = Annotated[bool, typer.Option("--json", help="Print it as JSON.")]


def check(
    file: Annotated[Path, typer.Argument(help="A .rules file.")],
    game: Annotated[
        str | None, typer.Option(help="The game to check it for.", show_default="all it plays")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find a rule script's errors, and rules that can never fire. Exits with 1 if there are any."""
    from duelhall_bots.rulebase import check as checking
    from duelhall_bots.rulebase.limits import MAX_BYTES
    from duelhall_games import load_game

    if file.suffix.lower() != ".rules":
        raise DuelhallError(f"{file} is no rule script: its name does not end in .rules")
    try:
        with file.open("rb") as opened:
            content = opened.read(MAX_BYTES + 1)
    except OSError as problem:
        raise DuelhallError(f"cannot read {file}: {problem.strerror}") from None
    games, problems = checking.check(content, None if game is None else load_game(game).id)
    if as_json:
        found = [problem.as_json() for problem in problems]
        print(json.dumps({"file": str(file), "games": games, "problems": found}, indent=2))
    elif not problems:
        print(f"{file}: no problems, for {', '.join(games)}")
    else:
        print("\n".join(problem.line(str(file)) for problem in problems))
    if problems:
        raise DuelhallError(f"{file} has {len(problems)} problem{'s' if problems[1:] else ''}")


def trace(
    bot: Annotated[str, typer.Argument(help="A .rules file, or any other bot.")],
    against: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Its opponent.", show_default="greedy, or else random"),
    ] = None,
    game: Annotated[
        str | None, typer.Option(help="The game to play.", show_default="the bot's only one")
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides the deal and the bots' dice.")] = 0,
    boards: Annotated[bool, typer.Option("--boards", help="Show each position too.")] = False,
) -> None:
    """Play one game without a server, and show which rule chose each move."""
    from duelhall_games import load_game
    from duelhall_lab import Played, duel
    from duelhall_lab.play.bots import declared_games, pin_bot
    from duelhall_lab.replays import display
    from duelhall_lab.replays.verification import VerifiedGame

    pinned = pin_bot(bot)
    games = [game] if game else declared_games(pinned)
    if len(games) != 1:
        raise DuelhallError(f"{bot} plays more than one game; choose one with --game")
    chosen = load_game(games[0])

    def show(played: Played, _: object) -> None:
        replay = played.replay
        saved = VerifiedGame(f"seed {seed}", chosen, replay, replay.verified(chosen))
        print(*display.lines(saved, len(replay.moves), boards), sep="\n")

    against = against or ("greedy" if chosen.can_sample and chosen.has_evaluator else "random")
    rivals = [against] * (chosen.seat_counts()[0] - 1)
    duel(chosen, pinned, *rivals, games=1, seed=seed, jobs=0, on_game=show)


def facts(
    game: Annotated[str | None, typer.Argument(show_default="every game")] = None,
    as_json: AsJson = False,
) -> None:
    """List the facts and actions that a rule script can use."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from duelhall_bots.rulebase import reference
    from duelhall_games import game_ids, load_game

    games = [load_game(one) for one in (game_ids() if game is None else [game])]
    tables = reference.tables(games, every_word=True)
    if as_json:
        print(json.dumps({table.title: table.as_json() for table in tables}, indent=2))
        return
    for table in tables:
        columns = (Column(name, overflow="fold") for name in table.columns)
        shown = Table(*columns, title=Text(table.title, "bold"), title_justify="left", box=None)
        for row in table.plain_rows():
            shown.add_row(*map(Text, row))
        Console().print(shown, "")
