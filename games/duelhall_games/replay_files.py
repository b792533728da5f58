"""Reads and writes replays as JSON text, as docs/bot-authors/file-formats.md describes."""

import json
from typing import Annotated, Any, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.contract import hash_of_rules
from duelhall_games.errors import BadReplay
from duelhall_games.replay import Replay
from duelhall_games.validation import FailFastList, read_json, validate
from duelhall_games.values import Json, Result
from duelhall_protocol.messages import MAX_SEATS

FORMAT = "duelhall-replay"
VERSIONS = (1, 2)
"""Version 2 adds each move's seat and the ranks. It is written only for a game that needs them."""

MAX_MOVES = 20_000

_Seat = Annotated[int, Field(ge=0, lt=MAX_SEATS)]


class _Player(TypedDict):
    name: str
    deck: NotRequired[FailFastList[FailFastList[str]] | None]


class _Move(TypedDict):
    seat: NotRequired[_Seat]
    move: Annotated[str, Field(max_length=200)]
    note: NotRequired[str | None]


class _Result(TypedDict):
    winner: _Seat | None
    reason: Annotated[str, Field(max_length=200)]
    ranks: NotRequired[Annotated[list[int], Field(max_length=MAX_SEATS)]]


class _File(TypedDict):
    game: str
    options: dict[str, Any]
    players: Annotated[list[_Player], Field(min_length=1, max_length=MAX_SEATS)]
    seed: Annotated[str, Field(pattern=r"^([0-9a-fA-F]{2})*$")]
    start: NotRequired[Json | None]
    seen: NotRequired[Json | None]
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
    ranks = {"ranks": replay.ranks} if replay.ranks else {}
    fields = {
        "format": FORMAT,
        "version": 1 if replay.seats is None else 2,
        "game": replay.rules["game"],
        "options": dict(replay.options),
        "players": [
            {"name": name, **({"deck": deck} if deck else {})}
            for name, deck in zip(replay.players, replay.decks, strict=True)
        ],
        "result": replay.result._asdict() | ranks if replay.result else None,
        "seed": replay.seed.hex(),
        **({"start": replay.start} if replay.start else {}),
        **({"seen": replay.seen} if replay.seen else {}),
        "moves": [_move_entry(replay, index) for index in range(len(replay.moves))],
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
    if (version := data.get("version")) not in VERSIONS:
        raise BadReplay(f"its version is {version!r:.20}, and only 1 and 2 are known")
    file = validate(_FILE, data, "replay", BadReplay)
    rules, moves, result = file["rules_document"], file["moves"], file["result"]
    if hash_of_rules(rules) != file["rules"] or rules.get("game") != file["game"]:
        raise BadReplay("its rules_document is not the one that `game` and `rules` name")
    if version == 1 and len(file["players"]) > 2:
        raise BadReplay("a replay of version 1 has two players at most")
    seats, ranks = _seats_and_ranks(file) if version == 2 else (None, None)
    return Replay(
        rules=rules,
        options=file["options"],
        players=[player["name"] for player in file["players"]],
        decks=[player.get("deck") for player in file["players"]],
        seed=bytes.fromhex(file["seed"]),
        moves=[entry["move"] for entry in moves],
        seats=seats,
        notes={index: note for index, entry in enumerate(moves) if (note := entry.get("note"))},
        result=Result(result["winner"], result["reason"]) if result else None,
        ranks=ranks,
        start=file.get("start"),
        seen=file.get("seen"),
        end=file["end"],
    )


def _move_entry(replay: Replay, index: int) -> Json:
    seat = {"seat": replay.seats[index]} if replay.seats else {}
    note = {"note": replay.notes[index]} if index in replay.notes else {}
    return {**seat, "move": replay.moves[index], **note}


def _seats_and_ranks(file: _File) -> tuple[list[int], list[int] | None]:
    count, ranks = len(file["players"]), file["result"].get("ranks") if file["result"] else None
    for number, entry in enumerate(file["moves"], 1):
        if entry.get("seat", count) >= count:
            raise BadReplay(f"move {number} needs a `seat` from 0 to {count - 1}")
    if ranks is not None and len(ranks) != count:
        raise BadReplay(f"its result has {len(ranks)} ranks for {count} players")
    return [entry["seat"] for entry in file["moves"]], ranks


def _refuse_duplicate_keys(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for name, value in pairs:
        if name in found:
            raise BadReplay(f"it gives {name!r:.40} twice")
        found[name] = value
    return found
