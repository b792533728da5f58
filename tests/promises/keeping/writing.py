"""Writes one file of each format: by today's commands, or as a person would type it."""

import json
import pickle
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

from duelhall import saved_tokens
from duelhall.faults import Fault, FaultLog
from duelhall.positions import Position
from duelhall_bots.rulebase.learner import OnlineLearner
from duelhall_games import load_game
from duelhall_games.cards.pool_files import pool_text
from duelhall_lab.play.local_match import LocalMatch
from tests.support.commands import Commands
from tests.support.wire import GAMES

_TYPED = Path(__file__).parent / "typed"
_QUICK = ("--jobs", 1, "--test-games", 2, "--nodes", 20)
_RUNS = {
    "balance": ("balance", "token-battle", "--cards", "token-battle.csv", "--games", 40),
    "prices": ("prices", "--games", 10),
    "soak": ("soak", "tic-tac-toe", "--games", 10),
    "pbil": ("train", "pbil", "checkers", "--generations", 1, "--games", 2, *_QUICK),
    "dynamic": ("train", "dynamic", "arcomage", "--tests", 1, "--games", 10, *_QUICK),
}
# Of all that a run writes, these are read again.
_READ_AGAIN = ["*/run.json", "*/*.toml", "*/*.rules", "balance/ratios.json", "balance/pool.csv"]


def write_files(files):
    """Create the folder `files`, with a file of each format that needs no server."""
    shutil.copytree(_TYPED, files)
    header, *rows = pool_text(load_game("token-battle")).splitlines(keepends=True)
    (files / "token-battle.csv").write_bytes("".join([header, *rows[::3]]).encode())
    (files / "arcomage.csv").write_bytes(pool_text(load_game("arcomage")).encode())
    with tempfile.TemporaryDirectory() as scratch:
        _write_by_commands(files, Path(scratch))
        _write_by_sdk(files, Path(scratch))


def _write_by_commands(files, scratch):
    def run(*arguments):
        done = Commands(scratch).run(*arguments)
        assert done.returncode == 0, done
        return done.stdout

    shutil.copy(files / "token-battle.csv", scratch)
    for name, arguments in _RUNS.items():
        run("lab", *arguments, "--out", name)
    for pattern in _READ_AGAIN:
        for file in scratch.glob(pattern):
            (files / file.parent.name).mkdir(exist_ok=True)
            shutil.copy(file, files / file.parent.name)
    for game in GAMES:
        run("duel", game, "minimax", "greedy", "--games", 2, "--nodes", 50, "--save", game)
        shutil.copy(min((scratch / game).iterdir()), files / f"{game}.replay.json")
    (files / "saved.pdn").write_text(
        run("replay", files / "checkers.replay.json", "--pdn"), "utf-8"
    )
    (files / "generated.deck.txt").write_text(run("lab", "deck", "token-battle"), "utf-8")


def _write_by_sdk(files, scratch):
    script = files / "typed.rules"
    OnlineLearner(script, script.read_bytes(), scratch / "learnt.rules", None)
    shutil.copy(scratch / "learnt.rules", files)

    game = load_game("tic-tac-toe")
    (table := LocalMatch(game, game.options(), [None, None], b"")).play("b2")
    for name, memory in [("plain", {"plan": ["a1", 2]}), ("pickled", {"tried": {(1, 2)}})]:
        state = table.message("a-match", ["one", "two"])
        position = Position(state, game.rules, pickle.dumps(memory), 7, 0.25, 1000)
        FaultLog("mine.py", scratch / name).report(Fault("slow", "line 3", "a cause", position))
        shutil.copy(next((scratch / name).iterdir()), files / f"{name}.position.json")

    with (
        patch.object(saved_tokens, "path", lambda: scratch / "tokens.json"),
        saved_tokens.edit_tokens("http://127.0.0.1:8765") as tokens,
    ):
        tokens.person = saved_tokens.Person(name="one", token="dh_of_a_person")
        tokens.bots = {"one-bot": "dh_of_a_bot"}
    shutil.copy(scratch / "tokens.json", files)


async def write_exports(server, files):
    """Add the files that a server exports."""
    for form in ("csv", "jsonl"):
        path = f"/history/export?game=token-battle&moves=true&decks=true&format={form}"
        answer = (await server.http("GET", path, by="boss")).raise_for_status()
        (files / f"played.history.{form}").write_bytes(answer.content)
    cards = (await server.http("GET", "/games/token-battle/cards", by="one")).raise_for_status()
    (files / "token-battle.played.csv").write_bytes(cards.content)
    deck = (await server.get("/decks", by="one"))["decks"][-1]["cards"]
    (files / "saved.deck.json").write_text(json.dumps(deck), "utf-8")
