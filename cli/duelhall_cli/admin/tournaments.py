"""The `admin tournament` commands."""

from typing import Annotated, Any, Literal

import typer
from typer import Option

from duelhall_cli.admin.flags import (
    Clock,
    Entries,
    Game,
    Groups,
    Names,
    Time,
    contest_fields,
    without_none,
)
from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, AsJson, GameOptions, Url, parse_time_flag
from duelhall_cli.printing import local_time, print_listing

app = typer.Typer(help="Hold tournaments. `standings --tournament` follows one.")

Tournament = Annotated[str, typer.Argument(help="The tournament's name.")]
Start = Annotated[
    str, Option(metavar="TIME", help="The start in your own zone, such as 2027-03-01T17:00.")
]


@app.command()
def create(
    name: Tournament,
    game: Game,
    starts: Start,
    form: Annotated[
        Literal["round-robin", "swiss", "knockout"],
        Option("--format", help="The tournament's format."),
    ] = "round-robin",
    games: Annotated[
        int | None, Option(help="How many games each pairing plays.", show_default="one a seat")
    ] = None,
    rounds: Annotated[
        int | None,
        Option(help="How many rounds a Swiss tournament has.", show_default="log2 of the players"),
    ] = None,
    seats: Annotated[
        int | None, Option(help="The players in each match.", show_default="the game's fewest")
    ] = None,
    check_in_minutes: Annotated[
        int | None,
        Option(min=1, help="How long before the start check-in opens.", show_default="60"),
    ] = None,
    absence_seconds: Annotated[
        int | None,
        Option(
            min=0, help="A player who is away for longer than this forfeits.", show_default="120"
        ),
    ] = None,
    at_once: Annotated[int | None, Option(help="The most matches to play at once.")] = None,
    seeding: Annotated[
        str | None,
        Option(
            metavar="LADDER",
            help="Seed the players by their ratings on this ladder.",
            show_default="the game's",
        ),
    ] = None,
    option: GameOptions = None,
    clock: Clock = None,
    group: Groups = None,
    names: Names = None,
    entries_per_owner: Entries = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Create a tournament. People check in on its page, and bots with `bot run --tournament`."""
    body = contest_fields(option, clock, group, names, entries_per_owner) | without_none(
        name=name,
        game=game,
        format=form,
        games=games,
        rounds=rounds,
        seats=seats,
        starts_at=parse_time_flag("--starts", starts),
        check_in_ms=check_in_minutes and check_in_minutes * 60_000,
        absence_ms=absence_seconds and absence_seconds * 1000,
        at_once=at_once,
        seeding=seeding,
    )
    _print_status(ApiClient(url).request("POST", "admin", "tournaments", body=body))


@app.command()
def start(name: Tournament, at: Time = None, url: Url = DEFAULT_URL) -> None:
    """Start a tournament now with those who have checked in, or at the time --at."""
    _set_start(name, parse_time_flag("--at", at), url)


@app.command()
def reschedule(name: Tournament, starts: Start, url: Url = DEFAULT_URL) -> None:
    """Move a tournament's start, keeping its check-ins.

    This also revives one that was cancelled before its first game.
    """
    _set_start(name, parse_time_flag("--starts", starts), url)


@app.command()
def cancel(name: Tournament, url: Url = DEFAULT_URL) -> None:
    """Cancel a tournament. No more games begin, and its name can be used again."""
    _print_status(ApiClient(url).request("POST", "admin", "tournaments", name, "cancel"))


@app.command("list")
def list_tournaments(as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """List every tournament, the latest start first."""
    answer = ApiClient(url).request("GET", "tournaments")
    columns = ["name", "game", "seats", "format", "games", "status", "starts_at"]
    print_listing(as_json, answer, columns, answer["tournaments"])


def _set_start(name: str, starts_at: str | None, url: str) -> None:
    body = without_none(starts_at=starts_at)
    _print_status(ApiClient(url).request("POST", "admin", "tournaments", name, "start", body=body))


def _print_status(tournament: dict[str, Any]) -> None:
    print(f"The tournament {tournament['name']} is {tournament['status']}.")
    print(f"Start: {local_time(tournament['starts_at'])}")
