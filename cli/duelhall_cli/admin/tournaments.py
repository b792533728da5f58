"""`admin tournament`."""

from typing import Annotated, Any, Literal

import typer
from typer import Option

from duelhall_cli.admin.terms import Clock, Entries, Game, Groups, Names, Time, contest_terms, given
from duelhall_cli.common import DEFAULT_URL, AsJson, GameOptions, Url, moment
from duelhall_cli.printing import local_time, print_json, print_table
from duelhall_cli.remote import Remote

app = typer.Typer(help="Hold round robins and knockouts. `standings --tournament` follows one.")

Start = Annotated[str, Option(metavar="TIME", help="Such as 2027-03-01T17:00, in your zone.")]


@app.command()
def create(
    name: str,
    game: Game,
    starts: Start,
    form: Annotated[Literal["round-robin", "knockout"], Option("--format")] = "round-robin",
    games: Annotated[int | None, Option(help="For each pairing.", show_default="2")] = None,
    check_in_minutes: Annotated[
        int | None, Option(min=1, help="How long before the start it opens.", show_default="60")
    ] = None,
    absence_seconds: Annotated[
        int | None, Option(min=0, help="Away for longer, a player forfeits.", show_default="120")
    ] = None,
    at_once: Annotated[int | None, Option(help="The most matches at one time.")] = None,
    seeding: Annotated[
        str | None, Option(metavar="LADDER", help="Gives the seeds.", show_default="the game's")
    ] = None,
    option: GameOptions = None,
    clock: Clock = None,
    group: Groups = None,
    names: Names = None,
    entries_per_owner: Entries = None,
    url: Url = DEFAULT_URL,
) -> None:
    """People check in on its page, and bots with `bot run --tournament NAME`."""
    body = contest_terms(option, clock, group, names, entries_per_owner) | given(
        name=name,
        game=game,
        format=form,
        games=games,
        starts_at=moment("--starts", starts),
        check_in_ms=check_in_minutes and check_in_minutes * 60_000,
        absence_ms=absence_seconds and absence_seconds * 1000,
        at_once=at_once,
        seeding=seeding,
    )
    _tell(Remote(url).ask("POST", "admin", "tournaments", body=body))


@app.command()
def start(name: str, at: Time = None, url: Url = DEFAULT_URL) -> None:
    """Start it now with those who have checked in, or move its start."""
    _set_start(name, moment("--at", at), url)


@app.command()
def reschedule(name: str, starts: Start, url: Url = DEFAULT_URL) -> None:
    """Move its start. Check-ins stay, and one called off before its first game is on again."""
    _set_start(name, moment("--starts", starts), url)


@app.command()
def cancel(name: str, url: Url = DEFAULT_URL) -> None:
    """Call it off: no more games begin, and its name can be used again."""
    _tell(Remote(url).ask("POST", "admin", "tournaments", name, "cancel"))


@app.command("list")
def list_tournaments(as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """Every tournament, the latest start first."""
    answer = Remote(url).ask("GET", "tournaments")
    if as_json:
        print_json(answer)
    else:
        print_table(
            ["name", "game", "format", "games", "status", "starts_at"], answer["tournaments"]
        )


def _set_start(name: str, starts_at: str | None, url: str) -> None:
    body = given(starts_at=starts_at)
    _tell(Remote(url).ask("POST", "admin", "tournaments", name, "start", body=body))


def _tell(tournament: dict[str, Any]) -> None:
    print(f"The tournament {tournament['name']} is {tournament['status']}.")
    print(f"Start: {local_time(tournament['starts_at'])}")
