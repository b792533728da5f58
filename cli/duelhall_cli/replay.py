"""The `replay` command, which verifies saved games, and shows or reviews them."""

import io
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from duelhall_protocol import DuelhallError

if TYPE_CHECKING:
    from duelhall_lab.replays.verification import VerifiedGame


def replay(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Replay files, .pdn files, or folders of them."),
    ],
    turn: Annotated[
        int | None, Option(min=0, metavar="N", help="Show the game as it stood after N turns.")
    ] = None,
    boards: Annotated[bool, Option("--boards", help="Show the position at every turn.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each game.")] = False,
    pdn: Annotated[bool, Option("--pdn", help="Print games of checkers as PDN.")] = False,
    review: Annotated[
        bool, Option("--review", help="Judge each move: the chance of winning, errors and luck.")
    ] = False,
) -> None:
    """Verify saved games and show them, without a server. Several games get a line each."""
    from duelhall_lab.replays import display
    from duelhall_lab.replays.files import files_in, read_games
    from duelhall_lab.replays.verification import NoBoardError

    if pdn and (as_json or boards or review or turn is not None):
        raise typer.BadParameter("--pdn prints whole games, and goes with no other flag")
    if review and (boards or turn is not None):
        raise typer.BadParameter("--review judges whole games, and goes with no flag but --json")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows would lack most letters.
        sys.stdout.reconfigure(encoding="utf-8")
    paths, faults = [path for given in files for path in files_in(given)], []

    def report(fault: str) -> None:
        faults.append(fault)
        print("duelhall:", display.printable(fault), file=sys.stderr)

    def show(saved: "VerifiedGame", is_alone: bool) -> None:
        if pdn:
            print(display.as_pdn(saved))
        elif review:
            print(_review_text(saved, as_json))
        elif as_json:
            print(json.dumps(display.as_json(saved, _moves_to_show(saved, turn))))
        elif is_alone or boards or turn is not None:
            print(*display.lines(saved, _moves_to_show(saved, turn), boards), sep="\n")
        else:
            print(display.headline(saved))

    for path in paths:
        try:
            games = read_games(path, report)
        except NoBoardError as unverified:
            if pdn or boards or review or turn is not None:
                report(str(unverified))
            elif as_json:
                print(json.dumps(display.boardless_json(unverified)))
            else:
                print(*display.boardless_lines(unverified, with_moves=len(paths) == 1), sep="\n")
            continue
        except DuelhallError as error:
            report(str(error))
            continue
        is_alone = len(paths) == len(games) == 1 and not faults
        for saved in games:
            try:
                show(saved, is_alone)
            except DuelhallError as error:
                report(str(error))
    raise typer.Exit(bool(faults))


def _review_text(saved: "VerifiedGame", as_json: bool) -> str:
    from duelhall_games import GameError
    from duelhall_lab.review import display, review

    try:
        reviewed = review(saved.replay, saved.game)
    except GameError as error:
        raise DuelhallError(f"{saved.name}: {error}") from None
    if as_json:
        return json.dumps(display.as_json(saved, reviewed))
    return "\n".join(display.lines(saved, reviewed))


def _moves_to_show(saved: "VerifiedGame", turn: int | None) -> int:
    """Return how many moves lead to a turn, or to the end. Moves made at once are one turn."""
    last = saved.steps[-1].turn
    if turn is not None and turn > last:
        raise DuelhallError(f"{saved.name}: there is no turn {turn}; the last is {last}")
    if turn is None:
        return len(saved.replay.moves)
    return next(moves for moves, step in enumerate(saved.steps) if step.turn == turn)
