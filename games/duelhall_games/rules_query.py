"""Answers the queries of `duelhall rules`, through which bots in any language use the rules.

A query holds a position, or a seat's view from which one is sampled. No query is trusted, and none
depends on an earlier one. docs/bot-authors/other-languages.md lists the fields.
"""

import hashlib
import json
import math
import re
import reprlib
from pathlib import Path
from typing import Any, NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from duelhall_games.chance import FastChance
from duelhall_games.contract import Game, Options
from duelhall_games.errors import BadPosition, BadRules, GameError
from duelhall_games.keyed_chance import KeyedChance
from duelhall_games.registry import game_from_rules
from duelhall_games.state import Evaluator, State
from duelhall_games.validation import read_json, validate
from duelhall_games.values import Json

MAX_LINE_BYTES = 1024 * 1024
MAX_DOCUMENT_BYTES = 1024 * 1024


class _Query(TypedDict):
    position: NotRequired[Any]
    view: NotRequired[Any]
    seen: NotRequired[Any]
    game: NotRequired[Any]
    rules: NotRequired[Any]
    move: NotRequired[str | None]
    options: NotRequired[dict[str, Any] | None]
    seed: NotRequired[Any]
    evaluate: NotRequired[bool | None]


_QUERY = TypeAdapter(_Query)


def game_from_file(path: Path) -> Game:
    """Return the game under the rules document in a file. Raises `BadRules`, naming the file."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_DOCUMENT_BYTES + 1)
        if len(content) > MAX_DOCUMENT_BYTES:
            raise BadRules(f"the limit on a rules document is {MAX_DOCUMENT_BYTES} bytes")
        document = read_json(content)
        if not isinstance(document, dict) or "game" not in document:
            raise BadRules("this is not a rules document, as it names no game")
        return game_from_rules(document)
    except OSError as problem:
        raise BadRules(f"cannot read {path}: {problem.strerror}") from None
    except GameError as refusal:
        raise BadRules(f"{path}: {refusal}") from None
    except ValueError as problem:
        raise BadRules(f"{path} is not a rules document in JSON: {problem}") from None


def answer(game: Game, line: bytes) -> Json:
    """Answer one line of JSON with the position after its move, or with an `error`."""
    if len(line) > MAX_LINE_BYTES:
        return {"error": f"the limit on a line is {MAX_LINE_BYTES} bytes"}
    try:
        data = read_json(line.decode("utf-8-sig"))
    except ValueError as problem:
        return {"error": f"this line is not JSON in UTF-8: {problem}"}
    try:
        return _answer(game, validate(_QUERY, data, "line", GameError))
    except GameError as refusal:
        return {"error": str(refusal)}


def _answer(game: Game, query: _Query) -> Json:
    if type(query.get("seed")) not in (int, str, type(None)):
        raise GameError("line.seed must be a whole number or text")
    secret = json.dumps(query.get("seed") or 0).encode()
    state = _starting_state(game, query, secret)
    if (move := query.get("move")) is not None:
        state.apply(move, KeyedChance(secret))
    result = state.result._asdict() if state.result else None
    reply: Json = {"position": state.position(), "legal": state.legal(), "result": result}
    if query.get("evaluate"):
        reply |= {"to_move": state.to_move, "values": _move_values(game, state, secret)}
    return reply


def _starting_state(game: Game, query: _Query, secret: bytes) -> State:
    """Return the query's position, or else one that is sampled from its view."""
    if "position" in query:
        return game.from_position(query["position"], game.options(query.get("options")))
    if "view" not in query:
        raise GameError("line.position is missing; give a position, or a seat's view")
    _check_same_rules(game, query)
    options = game.options(query.get("options"))
    return _sample(game, query["view"], query.get("seen"), options, secret)


def _check_same_rules(game: Game, query: _Query) -> None:
    """Refuse a `state` message from a match under other rules, whose answers would be wrong."""
    if (named := query.get("game")) not in (None, game.id):
        raise BadRules(f"this view is of {reprlib.repr(named)}, and these rules are of {game.id}")
    if query.get("rules") not in (None, game.rules_hash):
        raise BadRules(
            "this view is from a match under other rules, such as a changed card pool; "
            "start `duelhall rules` with that match's document as --rules FILE"
        )


def _sample(game: Game, view: Any, seen: Any, options: Options, secret: bytes) -> State:
    """Sample a state from an untrusted view. Raises `BadPosition` for a bad one."""
    # The sample has a stream of its own, so that a move has the same luck after a view as after
    # the position that was sampled from it.
    chance = FastChance(int.from_bytes(hashlib.sha256(secret).digest()[:8]))
    try:
        game.check_view(view, seen)
        return game.sample(view, seen, options, chance)
    except BadPosition as refusal:
        raise BadPosition(re.sub(r"^position", "view", str(refusal))) from None
    except (LookupError, TypeError, ValueError, AttributeError) as failure:
        # A game from another package need not implement `check_view`.
        raise BadPosition(f"view: it is not a view of {game.id} ({failure!r})") from None


def _move_values(game: Game, state: State, secret: bytes) -> dict[str, float]:
    """Return the mover's chance of winning after each legal move, by the game's evaluator."""
    evaluator, values = game.evaluator(), {}
    for move in state.moves():
        after = state.copy()
        after.play(move, KeyedChance(secret))
        values[state.move_name(move)] = _chance_of_winning(evaluator, after, state.to_move)
    return values


def _chance_of_winning(evaluator: Evaluator, state: State, seat: int) -> float:
    if state.result:
        return 0.5 if state.result.winner is None else float(state.result.winner == seat)
    # The bounds leave 0 and 1 to games that have ended.
    lead = min(30.0, max(-30.0, evaluator.value(state, seat) / evaluator.LEAD))
    return 1 / (1 + math.exp(-lead))
