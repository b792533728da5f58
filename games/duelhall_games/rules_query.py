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
from duelhall_games.errors import BadPosition, BadRules, GameError, Unsupported
from duelhall_games.keyed_chance import KeyedChance
from duelhall_games.ranking import final_ranks
from duelhall_games.registry import game_from_rules
from duelhall_games.state import Evaluator, State, illegal_move
from duelhall_games.validation import FailFastList, read_json, validate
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
    moves: NotRequired[FailFastList[str] | None]
    seat: NotRequired[Any]
    players: NotRequired[Any]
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
    seat_count = _seat_count(game, query, state)
    if (moves := _step(query, state, secret)) is not None:
        state.apply_step(moves, KeyedChance(secret))
    seat, movers = _asking_seat(query, state), [] if state.result else state.movers()
    reply: Json = {
        "position": state.position(),
        "movers": movers,
        "legal": state.legal_for(seat),
        "result": state.result._asdict() if state.result else None,
    }
    if state.result:
        reply["ranks"] = final_ranks(state, seat_count)
    if labels := state.labels_for(seat):
        reply["labels"] = labels
    if len(movers) > 1:
        reply["legal_by_mover"] = [state.legal_for(mover) for mover in movers]
    if query.get("evaluate"):
        reply |= {"to_move": seat, "values": _move_values(game, state, seat, seat_count, secret)}
    return reply


def _seat_count(game: Game, query: _Query, state: State) -> int:
    """Return the number of seats, which a state does not tell: that of `players`, or the fewest."""
    named = [*state.movers(), *state.eliminated(), (state.result and state.result.winner) or 0]
    players = query.get("players")
    given = len(players) if isinstance(players, list) else 0
    return max(game.seats.least, min(given, game.seats.most), max(named) + 1)


def _asking_seat(query: _Query, state: State) -> int:
    """Return the query's seat if it is to move, and otherwise the lowest seat that is."""
    seat = query.get("seat")
    return seat if type(seat) is int and seat in state.movers() else state.to_move


def _step(query: _Query, state: State, secret: bytes) -> list[str] | None:
    """Return a move for each mover, or None if the query makes no move."""
    move, moves = query.get("move"), query.get("moves")
    if move is not None and moves is not None:
        raise GameError("line has both `move` and `moves`; give one of them")
    if move is None and moves is None:
        return None
    if state.result:
        raise illegal_move(move or ", ".join(moves or []), state)
    if move is not None:
        return list((_random_step(state, secret) | {_asking_seat(query, state): move}).values())
    if len(moves or []) != len(movers := state.movers()):
        raise GameError(f"line.moves must have a move for each of the movers, which are {movers}")
    return moves


def _random_step(state: State, secret: bytes) -> dict[int, str]:
    """Return a random move for each mover, to stand for the moves that the asker cannot know."""
    chance = KeyedChance(secret + b"moves")
    legal = {seat: state.legal_for(seat) for seat in state.movers()}
    return {seat: moves[chance.below(len(moves))] for seat, moves in legal.items() if moves}


def _starting_state(game: Game, query: _Query, secret: bytes) -> State:
    """Return the query's position, or else one that is sampled from its view."""
    if "position" in query:
        return game.from_position(query["position"], game.options(query.get("options")))
    if "view" not in query:
        raise GameError("line.position is missing; give a position, or a seat's view")
    _check_same_rules(game, query)
    if not game.can_sample:
        raise Unsupported(f"{game.id} cannot guess what a view hides; give a whole position")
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
    except GameError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as failure:
        # A game from another package need not implement `check_view`.
        raise BadPosition(f"view: it is not a view of {game.id} ({failure!r})") from None


def _move_values(
    game: Game, state: State, seat: int, seat_count: int, secret: bytes
) -> dict[str, float]:
    """Return the seat's chance of winning after each legal move, by the game's evaluator."""
    evaluator, values = game.evaluator(), {}
    step = _random_step(state, secret)
    for move in state.legal_for(seat):
        after = state.copy()
        after.apply_step(list((step | {seat: move}).values()), KeyedChance(secret))
        values[move] = _chance_of_winning(evaluator, after, seat, seat_count)
    return values


def _chance_of_winning(evaluator: Evaluator, state: State, seat: int, seat_count: int) -> float:
    if state.result:
        ranks = final_ranks(state, seat_count)
        return (ranks[seat] == 1) / ranks.count(1)
    # The bounds leave 0 and 1 to games that have ended.
    lead = min(30.0, max(-30.0, evaluator.value(state, seat) / evaluator.LEAD))
    return 1 / (1 + (seat_count - 1) * math.exp(-lead))
