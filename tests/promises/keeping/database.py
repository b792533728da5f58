"""Asks a server about its database. A migration may change the tables, but not the answers."""

import json
import shutil

from tests.support.hosting import files_in
from tests.support.server import Server
from tests.support.wire import GAMES

FILE = "server.db"
# They hold none of the users' data.
INTERNAL_TABLES = {"alembic_version", "nodes", "runners", "uptime"}


def copy_of(folder, target):
    """Copy a release's database, since opening one changes it, and return the copy's URL."""
    return f"sqlite:///{shutil.copyfile(folder / FILE, target / FILE)}"


def serving(url, tokens):
    """Return a server, not yet started, for that database and the tokens of its accounts."""
    server = Server(url, restart_pause_ms=3_600_000, no_rate_limits=True)
    server.tokens = dict(tokens)
    return server


async def questions(server):
    """Return requests that cover the whole database, each as an account's name and a path."""
    asked = [f"boss /admin/{path}" for path in ("actions?limit=200", "accounts", "groups/class")]
    asked += ["revoked /me", "banned /me", "leaver /me", "one-bot /me", "one /registration"]
    asked += [f"one /{path}" for path in ("me", "settings", "decks", "bots", "invitations")]
    asked += [f"one /players/{name}" for name in ("one", "two", "one-bot")]
    asked += [f"one /tournaments/{name}" for name in ("next", "cup", "swiss", "open")]
    asked += [f"one /ladders/{game}-open" for game in GAMES]
    asked += [f"one /ladders/league{more}" for more in ("", "?season=1", "/entries")]
    asked += [f"one /players/one-bot/versions/league?season={number}" for number in (1, 2)]
    asked += ["one /players/one/ratings/tic-tac-toe-open", "one /matches", "one /history/summary"]
    asked += [f"one /games/token-battle/{what}?pool=small" for what in ("cards", "ratios")]
    asked += ["one /games/arcomage/cards", "boss /history/export?moves=true&decks=true"]
    ((card,),) = server.sql("SELECT min(card) FROM cards_played")
    asked += [f"one /matches?card={card}"]
    asked += [
        f"one /bots/hosted/{path}" for path in ("hosting", "versions/2", "versions/1/package")
    ]
    asked += ["boss /admin/runner-tokens", "boss /admin/ladders/checkers/versions"]
    asked += [
        f"one /bots/hosted/logs/{m}" for (m,) in server.sql("SELECT match_id FROM match_logs")
    ]
    asked += [f"one /matches/{m}/review" for (m,) in server.sql("SELECT match_id FROM reviews")]
    for (match,) in server.sql("SELECT id FROM matches ORDER BY started_at"):
        asked += [f"one /matches/{match}", f"one /matches/{match}/states"]
    return asked


async def answers(server, asked):
    return {question: await _answer(server, *question.split()) for question in asked}


async def _answer(server, asker, path):
    answer = await server.http("GET", path, by=asker)
    form = answer.headers["content-type"]
    if "csv" in form:
        return answer.text.splitlines()
    if "zip" in form:
        return {path: data.decode() for path, data in files_in(answer.content).items()}
    lines = [json.loads(line, object_hook=_stable_fields) for line in answer.text.splitlines()]
    if path.endswith("/states") and answer.is_success:
        return {"count": len(states := lines[0]["states"]), "last": states[-1]}
    return lines[0] if form == "application/json" else lines


def _stable_fields(fields):
    """Drop wording, and whatever depends on who is connected or on the number of restarts."""
    unstable = (
        ("seq", "paused") if fields.get("type") == "state" else ("online", "message", "sentence")
    )
    return {name: value for name, value in fields.items() if name not in unstable}
