"""Answers the queries of `duelhall rules`, through which bots in any language use the rules."""

import json
from typing import Any, NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.contract import Game
from duelhall_games.errors import GameError
from duelhall_games.keyed_chance import KeyedChance
from duelhall_games.validation import read_json, validate
from duelhall_games.values import Json

MAX_LINE_BYTES = 1024 * 1024


class _Query(TypedDict):
    position: Any
    move: NotRequired[str | None]
    options: NotRequired[dict[str, Any] | None]
    seed: NotRequired[int | str | None]


_QUERY = TypeAdapter(_Query)


def answer(game: Game, line: bytes) -> Json:
    """Answer one line of JSON with the position after its move, or with an `error`."""
    if len(line) > MAX_LINE_BYTES:
        return {"error": f"the limit on a line is {MAX_LINE_BYTES} bytes"}
    try:
        data = read_json(line.decode("utf-8-sig"))
    except ValueError as problem:
        return {"error": f"this line is not JSON in UTF-8: {problem}"}
    try:
        query = validate(_QUERY, data, "line", GameError)
        state = game.from_position(query["position"], game.options(query.get("options")))
        if (move := query.get("move")) is not None:
            state.apply(move, KeyedChance(json.dumps(query.get("seed") or 0).encode()))
    except GameError as refusal:
        return {"error": str(refusal)}
    result = state.result._asdict() if state.result else None
    return {"position": state.position(), "legal": state.legal(), "result": result}
