"""The `admin ladder` commands."""

from pathlib import Path
from typing import Annotated, Any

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
from duelhall_cli.printing import local_time, print_listing, print_table

app = typer.Typer(help="Create, change, pause and close ladders, and start seasons.")

Ladder = Annotated[str, typer.Argument(help="The ladder's name.")]

House = Annotated[
    bool | None,
    Option("--house/--no-house", help="Whether the house bots play on it.", show_default=False),
]

_NO_TIME = "none"


@app.command()
def create(
    name: Ladder,
    game: Game,
    seats: Annotated[
        int | None, Option(help="The players in each match.", show_default="the game's fewest")
    ] = None,
    option: GameOptions = None,
    clock: Clock = None,
    group: Groups = None,
    names: Names = None,
    entries_per_owner: Entries = None,
    starts: Time = None,
    ends: Time = None,
    house: House = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Create a ladder, which pairs the bots that join it."""
    terms = contest_fields(option, clock, group, names, entries_per_owner) | _date_fields(
        starts, ends
    )
    terms |= without_none(seats=seats, house=house)
    _print_status(
        ApiClient(url).request(
            "POST", "admin", "ladders", body={"name": name, "game": game, **terms}
        )
    )


@app.command()
def change(
    name: Ladder,
    option: GameOptions = None,
    clock: Clock = None,
    group: Groups = None,
    names: Names = None,
    anyone: Annotated[
        bool, Option("--anyone", help="Admit anyone, by clearing the groups and names.")
    ] = False,
    entries_per_owner: Entries = None,
    starts: Time = None,
    ends: Time = None,
    house: House = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Change a ladder's terms. --group and --name replace their lists, and a time can be `none`.

    Moving the end of a closed ladder can change its marks.
    """
    terms = contest_fields(option, clock, group, names, entries_per_owner) | _date_fields(
        starts, ends
    )
    terms |= without_none(house=house)
    _change(url, name, ({"groups": [], "names": []} if anyone else {}) | terms)


@app.command()
def pause(name: Ladder, url: Url = DEFAULT_URL) -> None:
    """Start no more matches on a ladder until `resume`. Its bots stay joined."""
    _change(url, name, {"paused": True})


@app.command()
def resume(name: Ladder, url: Url = DEFAULT_URL) -> None:
    """Resume a paused ladder."""
    _change(url, name, {"paused": False})


@app.command()
def close(name: Ladder, url: Url = DEFAULT_URL) -> None:
    """End a ladder now. Its running matches are played to the end, and count."""
    _print_status(ApiClient(url).request("POST", "admin", "ladders", name, "close"))


@app.command()
def season(name: Ladder, starts: Time = None, ends: Time = None, url: Url = DEFAULT_URL) -> None:
    """Start a new season with fresh ratings. The old one stays readable."""
    api = ApiClient(url)
    _print_status(
        api.request("POST", "admin", "ladders", name, "seasons", body=_date_fields(starts, ends))
    )
    print(f"This is season {api.request('GET', 'ladders', name)['season']}.")


@app.command("list")
def list_ladders(as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """List every ladder with its terms."""
    answer = ApiClient(url).request("GET", "ladders")
    columns = ["name", "game", "seats", "status", "house", "starts_at", "ends_at", "groups"]
    columns.append("entries_per_owner")
    print_listing(as_json, answer, columns, answer["ladders"])


@app.command()
def entries(name: Ladder, as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """List the bots that have entered a ladder, and which of them are joined now."""
    answer = ApiClient(url).request("GET", "ladders", name, "entries")
    rows = (
        {**row, "benched": row["benched"] and row["benched"]["reason"]} for row in answer["entries"]
    )
    print_listing(as_json, answer, ["name", "owner", "hosted", "joined", "benched"], rows)
    if answer["trouble"] and not as_json:
        print(f"It has been slowed down: {answer['trouble']}.")
    if answer["waiting"] and not as_json:
        print(f"It is waiting: {answer['waiting']}.")


@app.command()
def download(
    name: Ladder,
    file: Annotated[Path, typer.Argument(help="The zip file to create.")],
    season: Annotated[
        int | None, Option(min=1, help="The season's number.", show_default="the current one")
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Save the code of a ladder's hosted bots, in the versions that its deadline has frozen."""
    api = ApiClient(url)
    listing = api.request("GET", "admin", "ladders", name, "versions", season=season)
    api.save(file, "admin", "ladders", name, "versions.zip", season=season)
    print_table(["bot", "owner", "roster_name", "number", "uploaded_at"], listing["entries"])
    if listing["frozen"]:
        print(f"Saved {file}, with the versions of {local_time(listing['deadline'])}.")
    else:
        print(f"Saved {file}, with the versions that are live now. The ladder has not ended.")


def _date_fields(starts: str | None, ends: str | None) -> dict[str, Any]:
    """Return the `starts_at` and `ends_at` fields for the flags given. `none` clears one."""
    return {
        f"{flag}_at": None
        if text == _NO_TIME
        else parse_time_flag(f"--{flag}", text, closing=flag == "ends")
        for flag, text in without_none(starts=starts, ends=ends).items()
    }


def _change(url: str, name: str, changes: dict[str, Any]) -> None:
    if not changes:
        raise typer.BadParameter("say what to change")
    _print_status(ApiClient(url).request("PATCH", "admin", "ladders", name, body=changes))


def _print_status(ladder: dict[str, Any]) -> None:
    print(f"The ladder {ladder['name']} is {ladder['status']}.")
    for label, field in (("Start", "starts_at"), ("End", "ends_at")):
        if ladder[field]:
            print(f"{label}: {local_time(ladder[field])}")
