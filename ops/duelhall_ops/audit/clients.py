"""The check `clients`: no client imports the rules, and none needs them to play."""

import ast
import json
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile

from duelhall.supervisor import start_command
from duelhall_ops.audit.server import AuditServer, CheckFailedError

CLIENT_PACKAGES = ("duelhall", "duelhall_protocol", "duelhall_terminal")
RULE_PACKAGES = ("duelhall_games", "duelhall_server", "duelhall_bots")


async def check_clients(server: AuditServer) -> str:
    """Read the clients' imports, then play every game from a process that has no rules."""
    files = [file for package in CLIENT_PACKAGES for file in source_files(package)]
    for file in files:
        for line, module in _imports(file):
            if module.partition(".")[0] in RULE_PACKAGES:
                raise CheckFailedError(f"{file}, line {line}, imports {module}")
    games = {game.id: game.seats.least for game in server.games}
    await _play_without_rules(server, games)
    if len(finished := (await server.http.get("/api/v1/matches")).json()["matches"]) < len(games):
        raise CheckFailedError(
            f"a client without the rules finished {len(finished)} of {len(games)} matches"
        )
    return (
        f"{len(files)} client files import no rules; a process that cannot import them "
        f"played each game to the end: {', '.join(games)}"
    )


def source_files(package: str) -> list[Path]:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise CheckFailedError(f"the client package {package} is not installed")
    return sorted(Path(spec.origin).parent.rglob("*.py"))


def _imports(file: Path) -> Iterator[tuple[int, str]]:
    """Yield the line and the module of each import in a file."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, name.name) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.lineno, node.module or ""


async def _play_without_rules(server: AuditServer, games: dict[str, int]) -> None:
    """Play a match of each game, with this number of seats."""
    names = [f"blind-{seat}" for seat in range(max(games.values()))]
    job = {
        "url": server.url,
        "tokens": [await server.create_account(name, "bot") for name in names],
        "games": games,
        "blocked": RULE_PACKAGES,
    }
    script = Path(__file__).with_name("client_without_rules.py")
    with (
        TemporaryFile() as errors,
        start_command([sys.executable, "-P", str(script)], stderr=errors) as child,
    ):
        child.send(json.dumps(job).encode())
        if await child.in_thread(child.wait):
            errors.seek(0)
            cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise CheckFailedError(f"a client cannot play without the rules: {cause}")
