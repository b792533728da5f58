"""The `bot` commands with which an owner manages a bot that they have uploaded."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from duelhall_cli.api_client import ApiClient
from duelhall_cli.bot import BotName
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.printing import local_time, plain_text, print_json, print_table
from duelhall_protocol import DuelhallError

app = typer.Typer()

Ladders = Annotated[
    list[str] | None, Option("--ladder", metavar="NAME", help="Enter this ladder. Repeat for more.")
]
Tournaments = Annotated[
    list[str] | None, Option("--tournament", metavar="NAME", help="Enter this tournament.")
]

POLL_INTERVAL_S = 0.25
_ONLINE_TIMEOUT_S = 30

_STATUSES = {
    "none": "has no live version",
    "waiting": "is waiting for a runner to start version {live}",
    "online": "is online with version {live}",
    "pausing": "is paused, and is finishing its matches",
    "paused": "is paused",
}


@app.command()
def logs(
    name: BotName,
    match: Annotated[
        str | None, Option(metavar="ID", help="Print the log of this match alone.")
    ] = None,
    last: Annotated[int, Option(min=1, help="How many of the latest matches to print.")] = 5,
    list_only: Annotated[
        bool, Option("--list", help="List the matches that have a log, and print none.")
    ] = False,
    version: Annotated[
        int | None, Option(metavar="NUMBER", help="Print this version's build and trial logs.")
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Print what a hosted bot wrote to standard error in its latest matches, and its faults."""
    api = ApiClient(url)
    if (match is not None) + (version is not None) + list_only > 1:
        raise typer.BadParameter("give only one of --match, --version and --list")
    if version is not None:
        print(version_logs(api.request("GET", "bots", name, "versions", str(version))))
    elif match is not None:
        _print_match_log(api.request("GET", "bots", name, "logs", match))
    elif not (listed := api.request("GET", "bots", name, "logs")["logs"]):
        print(f"{name} has no log yet. A match's log arrives when the match has ended.")
    elif list_only:
        rows = ({**row, "result": _outcome(row)} for row in listed)
        print_table(["match", "written_at", "game", "version", "players", "result", "size"], rows)
    else:
        for row in reversed(listed[:last]):
            _print_match_log(api.request("GET", "bots", name, "logs", row["match"]))


@app.command()
def pause(name: BotName, url: Url = DEFAULT_URL) -> None:
    """Take a hosted bot offline. It finishes its running matches, and keeps its entries."""
    print_status(_change(url, name, paused=True))


@app.command()
def resume(name: BotName, url: Url = DEFAULT_URL) -> None:
    """Put a paused bot online again."""
    _change(url, name, paused=False)
    print_status(wait_until_online(ApiClient(url), name))


@app.command()
def enter(
    name: BotName, ladders: Ladders = None, tournaments: Tournaments = None, url: Url = DEFAULT_URL
) -> None:
    """Enter a hosted bot in more ladders or tournaments. `withdraw` takes it off a ladder."""
    if not ladders and not tournaments:
        raise typer.BadParameter("give --ladder or --tournament")
    add_entries(api := ApiClient(url), name, ladders or [], tournaments or [])
    print_status(wait_until_online(api, name))


@app.command()
def versions(name: BotName, as_json: AsJson = False, url: Url = DEFAULT_URL) -> None:
    """Show whether a hosted bot is playing, or why not, and list its versions."""
    hosting = ApiClient(url).request("GET", "bots", name, "hosting")
    if as_json:
        print_json(hosting)
        return
    print_status(hosting)
    columns = ["number", "live", "status", "label", "uploaded_at", "frozen_for", "problem"]
    print_table(columns, hosting["versions"])


@app.command()
def rollback(
    name: BotName,
    version: Annotated[
        int | None,
        Option(
            metavar="NUMBER",
            help="The version to make live, which may be a later one.",
            show_default="the last that passed before the live one",
        ),
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Make another version of a hosted bot live. Running matches keep the one that began them."""
    if version is None:
        hosting = ApiClient(url).request("GET", "bots", name, "hosting")
        passed = [each["number"] for each in hosting["versions"] if each["status"] == "passed"]
        if not (earlier := [number for number in passed if number < (hosting["live"] or 0)]):
            raise DuelhallError(f"{name} has no earlier version that has passed its trial")
        version = max(earlier)
    _change(url, name, live=version)
    print_status(wait_until_online(ApiClient(url), name))


@app.command()
def download(
    name: BotName,
    file: Annotated[
        Path | None,
        typer.Argument(help="The zip file to create.", show_default="NAME-NUMBER.zip"),
    ] = None,
    version: Annotated[
        int | None,
        Option(metavar="NUMBER", help="The version to save.", show_default="the live one"),
    ] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Save the files of a hosted bot's version as a zip."""
    api = ApiClient(url)
    if version is None and not (version := api.request("GET", "bots", name, "hosting")["live"]):
        raise DuelhallError(f"{name} has no live version; choose one with --version")
    file = file or Path(f"{name}-{version}.zip")
    api.save(file, "bots", name, "versions", str(version), "package")
    print(f"Saved version {version} of {name} as {file}.")


def add_entries(api: ApiClient, name: str, ladders: list[str], tournaments: list[str]) -> None:
    """Enter a bot in these contests besides those that it has."""
    hosting = api.request("GET", "bots", name, "hosting")
    added = {"ladders": ladders, "tournaments": tournaments}
    changes = {kind: hosting[kind] + names for kind, names in added.items() if names}
    api.request("PATCH", "bots", name, "hosting", body=changes)


def polls(timeout_s: float) -> Iterator[None]:
    """Yield at once, and then at short intervals until the time is up."""
    deadline = time.monotonic() + timeout_s
    yield
    while time.monotonic() < deadline:
        time.sleep(POLL_INTERVAL_S)
        yield


def wait_until_online(api: ApiClient, name: str) -> Any:
    """Return a bot's hosting once its live version plays, or it is known why that cannot."""
    for _ in polls(_ONLINE_TIMEOUT_S):
        hosting = api.request("GET", "bots", name, "hosting")
        if hosting["status"] != "waiting" or hosting["problem"]:
            break
    time.sleep(2 * POLL_INTERVAL_S)  # A ladder that refuses it does so a moment later.
    return api.request("GET", "bots", name, "hosting")


def print_status(hosting: dict[str, Any]) -> None:
    """Print whether a hosted bot plays, where it is entered, and what holds it back."""
    print(f"{hosting['name']} {_STATUSES[hosting['status']].format(**hosting)}.")
    for kind in ("ladders", "tournaments"):
        if hosting[kind]:
            print(f"{kind.capitalize()}: {', '.join(hosting[kind])}")
    if hosting["problem"]:
        print(f"Note: {plain_text(hosting['problem'])}")


def version_logs(version: dict[str, Any]) -> str:
    """Return a version's build and trial logs under their headings, safe to print."""
    parts = {"build": version["build_log"].rstrip(), "trial": version["trial_log"].rstrip()}
    logs = [f"--- The {part}'s log\n{plain_text(log)}" for part, log in parts.items() if log]
    return "\n".join(logs) or f"Version {version['number']} has no log."


def _change(url: str, name: str, **changes: object) -> Any:
    return ApiClient(url).request("PATCH", "bots", name, "hosting", body=changes)


def _print_match_log(log: dict[str, Any]) -> None:
    facts = [local_time(log["written_at"]), log["game"], " v ".join(log["players"]), _outcome(log)]
    print(plain_text(f"--- Match {log['match']}, version {log['version']}: {', '.join(facts)}"))
    print(plain_text(log["log"]).rstrip() or "(It wrote nothing.)")


def _outcome(log: dict[str, Any]) -> str:
    if not (result := log["result"]):
        return "running"
    if result["winner"] is None:
        return f"no winner ({result['reason']})"
    return f"{'won' if result['winner'] == log['seat'] else 'lost'} ({result['reason']})"
