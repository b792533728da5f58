"""Opens each kept file as the product does, and gives all that it found as JSON."""

import json
from random import Random
from unittest.mock import patch

from pydantic_core import to_jsonable_python

from duelhall import Turn, saved_tokens
from duelhall.deck_files import read_deck
from duelhall.loader import load_bot
from duelhall.position_files import read_position
from duelhall_bots.rulebase.bot import read_script
from duelhall_bots.rulebase.learner import OnlineLearner
from duelhall_bots.rulebase.tuning import numbers
from duelhall_games import Ratios, load_game
from duelhall_games.cards.pool_files import read_pool
from duelhall_lab.arcomage.run import PricesState
from duelhall_lab.balance.history import tally_history
from duelhall_lab.balance.state import BalanceState
from duelhall_lab.execution.checkpoints import read_run
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.replays.files import read_games
from duelhall_lab.soak.run import SoakState
from duelhall_lab.train.dynamic import DynamicState
from duelhall_lab.train.run import TrainingState
from tests.support.rosters import read_roster

_RUNS = {
    "balance": ("balance", BalanceState),
    "prices": ("prices", PricesState),
    "soak": ("soak", SoakState),
    "pbil": ("train", TrainingState),
    "dynamic": ("train", DynamicState),
}


def _read_games(file):
    """Read a file of games, which verifies every move, the last position and the result."""
    own = ("options", "players", "decks", "moves", "notes", "start", "end")
    return [
        {name: getattr(replay, name) for name in own}
        | {"seed": replay.seed.hex(), "result": replay.result, "game": game.id}
        for _, game, replay, *_ in read_games(file)
    ]


def _read_pool(file):
    game = load_game("arcomage" if file.stem == "arcomage" else "token-battle")
    return read_pool(game, file.read_bytes()).rules["cards"]


def _read_parameters(file):
    bot = load_bot(str(file))
    return {"bot": type(bot).__name__, "games": bot.games, "parameters": bot.parameters}


def _read_script(file):
    return {
        "games": load_bot(str(file)).games,
        "numbers": numbers(read_script(file, file.read_bytes())),
    }


def _read_typed_script(file):
    """Read a script, with the notes that it gives at each of a kept game's turns."""
    ((_, game, replay, *_),) = read_games(file.with_name("arcomage.replay.json"))
    bot, memories, notes = load_bot(str(file)), [{}, {}], []
    table = LocalMatch(game, replay.options, replay.decks, replay.seed)
    for move in replay.moves:
        state = table.message("a-match", replay.players)
        own = {"memory": memories[state["seat"]], "rng": Random(0), "budget": 1}
        notes.append(bot.choose(Turn.from_state(state, rules_document=game.rules, **own)).note)
        table.play(move)
    return _read_script(file) | {"notes": notes}


def _read_learnt(file):
    script = file.with_name("typed.rules")
    return numbers(OnlineLearner(script, script.read_bytes(), file, None).rulebases().script)


def _read_position(file):
    position, fault = read_position(file, unpickle=True)
    turn = position.turn()
    return vars(turn) | {"rng": turn.rng.random(), "memory": repr(turn.memory), "fault": fault}


def _read_run(file):
    terms, work = read_run(file.parent, *_RUNS[file.parent.name])
    return {"terms": terms, "work": work.model_dump(mode="json")}


def _read_history(file):
    cards = file.with_name("token-battle.played.csv").read_bytes()
    work, left_out = tally_history(read_pool(load_game("token-battle"), cards), file)
    ratios = work.tallies[0].ratios("", [card["id"] for card in work.rules["cards"]], moving=False)
    return {"games": work.done, "left out": left_out.total(), "cards": ratios.of_cards()}


def _read_tokens(file):
    with patch.object(saved_tokens, "path", lambda: file):
        return saved_tokens.load_tokens("http://127.0.0.1:8765")


# The first pattern that fits decides. A reader stays for as long as a kept file needs it.
_READERS = {
    "*.deck.*": read_deck,
    "*.replay.json": _read_games,
    "*.pdn": _read_games,
    "*.history.*": _read_history,
    "roster.csv": lambda file: read_roster(file.read_bytes()),
    "*.csv": _read_pool,
    "ratios.json": lambda file: Ratios.read(file.read_bytes()),
    "*.toml": _read_parameters,
    "typed.rules": _read_typed_script,
    "learnt.rules": _read_learnt,
    "*.rules": _read_script,
    "*.position.json": _read_position,
    "run.json": _read_run,
    "tokens.json": _read_tokens,
}


def names_in(files):
    return sorted(path.relative_to(files).as_posix() for path in files.rglob("*") if path.is_file())


def contents(file):
    """Return what a kept file reads as. Give it a copy, because a reader may write beside it."""
    reader = next(reader for pattern, reader in _READERS.items() if file.match(pattern))
    return json.loads(json.dumps(to_jsonable_python(reader(file))))
