"""The `bot upload` command, which sends a bot to a server that then runs it."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, Url, url_flag
from duelhall_cli.hosted import (
    POLL_INTERVAL_S,
    Ladders,
    Tournaments,
    add_entries,
    polls,
    print_status,
    version_logs,
    wait_until_online,
)
from duelhall_cli.printing import plain_text
from duelhall_protocol import DuelhallError, Refusal

if TYPE_CHECKING:
    from duelhall.packages import BotPackage

_MAX_FILES_NAMED = 20

# A server that has just started has no runner for a moment.
_FIRST_RUNNER_TIMEOUT_S = 15
_OUTAGE_TIMEOUT_S = 60

_PROGRESS = {"queued": "Waiting for a runner", "building": "Building it, and playing its trial"}


def upload(
    path: Annotated[Path, typer.Argument(help="The bot: one file, a folder or a zip.")],
    account: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="NAME",
            help="The bot's name on the server. A new name makes a new bot.",
            show_default="the name of the file or folder",
        ),
    ] = None,
    ladders: Ladders = None,
    tournaments: Tournaments = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Upload a version of a bot, which the server then builds, tries and keeps online.

    It waits for the trial. If the version is rejected, it prints the log and exits with 1.
    """
    from duelhall.faults import shell_command
    from duelhall.packages import read_package
    from duelhall.saved_tokens import default_bot_name

    package, api = read_package(path), ApiClient(url)
    archive, stem = _archive_of(package, url), default_bot_name(path)
    name = (account or stem).strip()
    _check_server(api, tournaments or [])

    names = sorted(package.files)
    more = f" and {len(names) - _MAX_FILES_NAMED} more" if names[_MAX_FILES_NAMED:] else ""
    _say(f"Sending {', '.join(names[:_MAX_FILES_NAMED])}{more} ({len(archive):,} bytes zipped)")
    query = {"filename": f"{stem}.zip", "ladder": ladders}
    number = api.request("POST", "bots", name, "versions", body=archive, **query)["number"]
    if tournaments:
        add_entries(api, name, [], tournaments)

    version = _wait_for_verdict(api, name, number)
    if version["status"] == "rejected":
        _say(version_logs(version))
        problem = plain_text(version["problem"] or "see its log")
        raise DuelhallError(f"version {number} of {name} is rejected: {problem}")
    print(f"Version {number} of {name} has been built, and has passed its trial.")
    hosting = wait_until_online(api, name)
    print_status(hosting)
    if hosting["paused"]:
        print("To let it play:", shell_command("bot", "resume", name, *url_flag(url)))
    elif not hosting["ladders"]:
        enter = shell_command("bot", "enter", name, "--ladder", "LADDER", *url_flag(url))
        print(f"It takes challenges, and is on no ladder. To enter one: {enter}")


def _archive_of(package: "BotPackage", url: str) -> bytes:
    """Return the zip to send. Refuse one that is too large, or that would give a token away."""
    from duelhall.saved_tokens import load_tokens
    from duelhall_protocol.bot_archives import MAX_ARCHIVE_BYTES, write_archive

    saved = load_tokens(url)
    tokens = [*saved.bots.values(), *([saved.person.token] if saved.person else [])]
    for file, content in package.files.items():
        if any(token.encode() in content for token in tokens):
            raise DuelhallError(
                f"{file!r} holds one of your tokens, which operators could then read; a hosted "
                "bot needs none, so remove it"
            )
    if len(archive := write_archive(package.files)) > MAX_ARCHIVE_BYTES:
        raise DuelhallError(
            f"{package.name} is {len(archive):,} bytes when zipped, and the limit on an upload is "
            f"{MAX_ARCHIVE_BYTES:,}"
        )
    return archive


def _say(text: str) -> None:
    print(plain_text(text), file=sys.stderr, flush=True)


def _check_server(api: ApiClient, tournaments: list[str]) -> None:
    """Raise unless this person may upload and enter the tournaments, and a runner is online."""
    for attempt, _ in enumerate(polls(_FIRST_RUNNER_TIMEOUT_S)):
        terms = api.request("GET", "hosting")
        if not terms["may_upload"]:
            raise DuelhallError(terms["reason"])
        open_names = {each["name"].lower() for each in terms["tournaments"]}
        if shut := [name for name in tournaments if name.lower() not in open_names]:
            raise DuelhallError(f"no tournament named {shut[0]!r} is open to your bots")
        if terms["runners"]:
            return
        if not attempt:
            _say("Waiting for a runner to come online")
    raise DuelhallError(
        "nothing was uploaded, because this server has no runner online to build and play bots; "
        "ask its operator to start `duelhall runner`, or play with `duelhall bot run`"
    )


def _wait_for_verdict(api: ApiClient, name: str, number: int) -> Any:
    """Return a version once it has passed or is rejected. Raise after a long outage."""
    from duelhall.errors import Disconnected
    from duelhall.reconnect import is_temporary

    said, last_hope = "", time.monotonic()
    while True:
        try:
            version = api.request("GET", "bots", name, "versions", str(number))
            if version["status"] not in _PROGRESS:
                return version
            cause = f": {version['problem']}" if version["problem"] else ""
            news = _PROGRESS[version["status"]] + cause
            if version["status"] == "building" or api.request("GET", "hosting")["runners"]:
                last_hope = time.monotonic()
        except (Disconnected, Refusal) as error:
            if not is_temporary(error):
                raise
            news = f"Waiting for the server: {error}"
        if news != said:
            _say(said := news)
        if time.monotonic() - last_hope > _OUTAGE_TIMEOUT_S:
            raise DuelhallError(
                f"version {number} is stored, and will be built when the server and a runner are "
                f"back; `duelhall bot versions {name}` will show the outcome"
            )
        time.sleep(POLL_INTERVAL_S)
