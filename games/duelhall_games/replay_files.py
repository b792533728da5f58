"""Reads and writes replays as JSON text, as docs/bot-authors/file-formats.md describes."""

import json
from typing import Annotated, Any, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.contract import hash_of_rules
from duelhall_games.errors import BadReplay
from duelhall_games.replay import Replay
from duelhall_games.validation import FailFastList, Seat, read_json, validate
from duelhall_games.values import Json, Result

FORMAT = "duelhall-replay"
VERSION = 1
MAX_MOVES = 20_000


class _Player(TypedDict):
    name: str
    deck: NotRequired[FailFastList[FailFastList[str]] | None]


class _Move(TypedDict):
    move: Annotated[str, Field(max_length=200)]
    note: NotRequired[str | None]


class _Result(TypedDict):
    winner: Seat | None
    reason: Annotated[str, Field(max_length=200)]


class _File(TypedDict):
    game: str
    options: dict[str, Any]
    players: Annotated[list[_Player], Field(min_length=1, max_length=2)]
    seed: Annotated[str, Field(pattern=r"^([0-9a-fA-F]{2})*$")]
    start: NotRequired[Json | None]
    moves: Annotated[list[_Move], Field(max_length=MAX_MOVES)]
    result: _Result | None
    end: Json
    rules: str
    rules_document: Json


_FILE = TypeAdapter(_File)


def dump_replay(replay: Replay) -> str:
    """Return the text of a replay file.

    Each field has a line of its own, so that the first lines say what the file is.
    """
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "game": replay.rules["game"],
        "options": dict(replay.options),
        "players": [
            {"name": name, **({"deck": deck} if deck else {})}
            for name, deck in zip(replay.players, replay.decks, strict=True)
        ],
        "result": replay.result._asdict() if replay.result else None,
        "seed": replay.seed.hex(),
        **({"start": replay.start} if replay.start else {}),
        "moves": [
            {"move": move, **({"note": replay.notes[turn]} if turn in replay.notes else {})}
            for turn, move in enumerate(replay.moves)
        ],
        "end": replay.end,
        "rules": hash_of_rules(replay.rules),
        "rules_document": replay.rules,
    }
    lines = (f' "{name}": {json.dumps(value)}' for name, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def load_replay(text: str) -> Replay:
    """Parse the text of a replay file. Raises `BadReplay`.

    This checks only the format. `Replay.verified` checks the moves.
    """
    try:
        data = read_json(text, _refuse_duplicate_keys)
    except BadReplay:
        raise
    except json.JSONDecodeError as fault:
        place = f"line {fault.lineno}, column {fault.colno}"
        raise BadReplay(f"it is not a replay, as it is not valid JSON at {place}") from None
    except ValueError as problem:
        raise BadReplay(f"it is not valid JSON: {problem}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BadReplay(f'it is not a replay, which has "format": "{FORMAT}"')
    if data.get("version") != VERSION:
        raise BadReplay(f"its version is {data.get('version')!r:.20}, and only {VERSION} is known")
    file = validate(_FILE, data, "replay", BadReplay)
    rules, moves, result = file["rules_document"], file["moves"], file["result"]
    if hash_of_rules(rules) != file["rules"] or rules.get("game") != file["game"]:
        raise BadReplay("its rules_document is not the one that `game` and `rules` name")
    return Replay(
        rules=rules,
        options=file["options"],
        players=[player["name"] for player in file["players"]],
        decks=[player.get("deck") for player in file["players"]],
        seed=bytes.fromhex(file["seed"]),
        moves=[entry["move"] for entry in moves],
        notes={turn: note for turn, entry in enumerate(moves) if (note := entry.get("note"))},
        result=Result(**result) if result else None,
        start=file.get("start"),
        end=file["end"],
    )


def _refuse_duplicate_keys(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for name, value in pairs:
        if name in found:
            raise BadReplay(f"it gives {name!r:.40} twice")
        found[name] = value
    return found
