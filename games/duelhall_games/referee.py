"""Answers one line of `duelhall rules`."""

import json
from typing import Any, NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.checking import checked
from duelhall_games.contract import Game
from duelhall_games.errors import GameError
from duelhall_games.json_text import read_json
from duelhall_games.keyed_chance import KeyedChance
from duelhall_games.values import Json

MAX_LINE_BYTES = 1024 * 1024


class _Question(TypedDict):
    position: Any
    move: NotRequired[str | None]
    options: NotRequired[dict[str, Any] | None]
    seed: NotRequired[int | str | None]


_QUESTION = TypeAdapter(_Question)


def answer(game: Game, line: bytes) -> Json:
    if len(line) > MAX_LINE_BYTES:
        return {"error": f"the limit on a line is {MAX_LINE_BYTES} bytes"}
    try:
        data = read_json(line.decode("utf-8-sig"))
    except ValueError as problem:
        return {"error": f"this line is not JSON in UTF-8: {problem}"}
    try:
        question = checked(_QUESTION, data, "line", GameError)
        state = game.from_position(question["position"], game.options(question.get("options")))
        if (move := question.get("move")) is not None:
            state.apply(move, KeyedChance(json.dumps(question.get("seed") or 0).encode()))
    except GameError as refusal:
        return {"error": str(refusal)}
    result = state.result._asdict() if state.result else None
    return {"position": state.position(), "legal": state.legal(), "result": result}
