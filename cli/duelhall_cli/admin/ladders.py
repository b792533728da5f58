"""`admin ladder`."""

from typing import Annotated, Any

import typer
from typer import Option

from duelhall_cli.admin.terms import Clock, Entries, Game, Groups, Names, Time, contest_terms, given
from duelhall_cli.common import DEFAULT_URL, AsJson, GameOptions, Url, moment
from duelhall_cli.printing import local_time, print_json, print_table
from duelhall_cli.remote import Remote

app = typer.Typer(help="Create, change, pause and close ladders, and start seasons.")

_NO_TIME = "none"


@app.command()
def create(
    name: str,
    game: Game,
    option: GameOptions = None,
    clock: Clock = None,
    group: Groups = None,
    names: Names = None,
    entries_per_owner: Entries = None,
    starts: Time = None,
    ends: Time = None,
    url: Url = DEFAULT_URL,
) -> None:
    """A ladder that pairs the bots that join it."""
    terms = contest_terms(option, clock, group, names, entries_per_owner) | _span(starts, ends)
    _tell(Remote(url).ask("POST", "admin", "ladders", body={"name": name, "game": game, **terms}))


@app.command()
def change(
    name: str,
    option: GameOptions = None,
    clock: Clock = None,
    group: Groups = None,
    names: Names = None,
    anyone: Annotated[bool, Option("--anyone", help="Drop the groups and names.")] = False,
    entries_per_owner: Entries = None,
    starts: Time = None,
    ends: Time = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Change its terms. --group and --name replace their lists, and a time can be `none`.

    Moving the end of a closed ladder can change its marks.
    """
    terms = contest_terms(option, clock, group, names, entries_per_owner) | _span(starts, ends)
    _change(url, name, ({"groups": [], "names": []} if anyone else {}) | terms)


@app.command()
def pause(name: str, url: Url = DEFAULT_URL) -> None:
    """Start no more matches until `resume`. Its bots stay joined."""
    _change(url, name, {"paused": True})


@app.command()
def resume(name: str, url: Url = DEFAULT_URL) -> None:
    """End a pause."""
    _change(url, name, {"paused": False})


@app.command()
def close(name: str, url: Url = DEFAULT_URL) -> None:
    """End it now. Running matches are played out, and count."""
    _tell(Remote(url).ask("POST", "admin", "ladders", name, "close"))


@app.command()
def season(name: str, starts: Time = None, ends: Time = None, url: Url = DEFAULT_URL) -> None:
    """Start a new season with fresh ratings. The old one stays readable."""
    remote = Remote(url)
    _tell(remote.ask("POST", "admin", "ladders", name, "seasons", body=_span(starts, ends)))
    print(f"This is season {remote.ask('GET', 'ladders', name)['season']}.")


@app.command("list")
def list_ladders(as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """Every ladder, with its terms."""
    answer = Remote(url).ask("GET", "ladders")
    if as_json:
        print_json(answer)
        return
    columns = ["name", "game", "status", "starts_at", "ends_at", "groups", "entries_per_owner"]
    print_table(columns, answer["ladders"])


@app.command()
def entries(name: str, as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """The bots that have entered, and which of them are there now."""
    answer = Remote(url).ask("GET", "ladders", name, "entries")
    if as_json:
        print_json(answer)
        return
    rows = (
        {**row, "benched": row["benched"] and row["benched"]["reason"]} for row in answer["entries"]
    )
    print_table(["name", "owner", "joined", "benched"], rows)
    if answer["trouble"]:
        print(f"It has been slowed down: {answer['trouble']}.")


def _span(starts: str | None, ends: str | None) -> dict[str, Any]:
    return {
        f"{flag}_at": None
        if text == _NO_TIME
        else moment(f"--{flag}", text, closing=flag == "ends")
        for flag, text in given(starts=starts, ends=ends).items()
    }


def _change(url: str, name: str, changes: dict[str, Any]) -> None:
    if not changes:
        raise typer.BadParameter("say what to change")
    _tell(Remote(url).ask("PATCH", "admin", "ladders", name, body=changes))


def _tell(ladder: dict[str, Any]) -> None:
    print(f"The ladder {ladder['name']} is {ladder['status']}.")
    for label, field in (("Start", "starts_at"), ("End", "ends_at")):
        if ladder[field]:
            print(f"{label}: {local_time(ladder[field])}")
