"""The JSON file in which a fault's position is saved for `duelhall bot retry`."""

import base64
import io
import json
import math
import pickle
from pathlib import Path
from typing import Any, Literal, NoReturn, cast

from pydantic import Base64Bytes, BaseModel, Field, ValidationError

from duelhall.files import read_limited
from duelhall.positions import Position
from duelhall_protocol import DuelhallError
from duelhall_protocol.messages import State
from duelhall_protocol.validation import explain

FORMAT = 1
MAX_BYTES = 64 * 1024 * 1024
MAX_DEPTH = 200

_REQUIRED_STATE_FIELDS = ["match", "game", "players", "options", "rules", "seat", "turn", "to_move"]
_REQUIRED_STATE_FIELDS += ["view", "legal"]


class _PositionFile(BaseModel):
    format: Literal[1]
    fault: dict[str, str] = {}
    seed: int | str
    budget: float = Field(gt=0)
    nodes: int | None = None
    state: dict[str, Any]
    memory: dict[str, Any] = {}
    pickled_memory: Base64Bytes | None = None
    rules_document: dict[str, Any]


def to_document(position: Position, fault: dict[str, str]) -> dict[str, Any]:
    """Return the content of a position's file, to be written as JSON."""
    return {
        "format": FORMAT,
        "fault": fault,
        "seed": position.seed,
        "budget": position.budget,
        "nodes": position.nodes,
        "state": position.state,
        **_memory_field(position.memory),
        "rules_document": position.rules_document,
    }


def read_position(path: Path, *, unpickle: bool = False) -> tuple[Position, dict[str, str]]:
    """Return a saved position and its fault. A pickled memory is refused without `unpickle`."""
    try:
        document = json.loads(read_limited(path, MAX_BYTES, "a saved position").decode("utf-8-sig"))
        if _depth(document) > MAX_DEPTH:
            raise RecursionError
        saved = _PositionFile.model_validate(document)
    except OSError as error:
        raise DuelhallError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DuelhallError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except ValidationError as invalid:
        first = invalid.errors()[0]
        cause = explain(first) if first["loc"] else "it is no JSON object"
        raise DuelhallError(f"{path} is not a saved position of format {FORMAT}: {cause}") from None
    except RecursionError:
        raise DuelhallError(f"{path}: the limit on nesting is {MAX_DEPTH} levels") from None
    except ValueError as error:
        raise DuelhallError(f"{path} is not valid JSON: {error}") from None
    if saved.pickled_memory and not unpickle:
        raise DuelhallError(
            f"{path} holds the bot's memory as a pickle, which can run any code; "
            "add --unpickle if you trust the file"
        )
    state, memory = (
        check_state(saved.state, path),
        saved.pickled_memory or pickle.dumps(saved.memory),
    )
    position = Position(state, saved.rules_document, memory, saved.seed, saved.budget, saved.nodes)
    return position, saved.fault


def check_state(state: dict[str, Any], path: Path) -> State:
    """Return a state from the file `path`, or refuse it if it lacks a field that a bot needs."""
    if missing := [name for name in _REQUIRED_STATE_FIELDS if name not in state]:
        raise DuelhallError(f"{path}: its state lacks {', '.join(missing)}")
    return cast(State, state)


def _depth(document: object) -> int:
    """Return how deeply lists and dictionaries are nested, without recursion."""
    depth, level = 0, [document]
    while containers := [each for each in level if isinstance(each, list | dict)]:
        level = [
            item
            for each in containers
            for item in (each.values() if isinstance(each, dict) else each)
        ]
        depth += 1
    return depth


class _PlainUnpickler(pickle.Unpickler):
    """Refuses every class, and so runs no code."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(name)


def _memory_field(memory: bytes | None) -> dict[str, Any]:
    """Return the memory as JSON, which is safe to open, or as a pickle if JSON would change it."""
    if not memory:
        return {"memory": {}}
    try:
        plain = _PlainUnpickler(io.BytesIO(memory)).load()
        if _is_json(plain, set()) and _depth(plain) < MAX_DEPTH:
            return {"memory": plain}
    except (pickle.UnpicklingError, RecursionError):
        pass
    return {"pickled_memory": base64.b64encode(memory).decode()}


def _is_json(value: object, seen_ids: set[int]) -> bool:
    if isinstance(value, list | dict):
        if id(value) in seen_ids:  # JSON would turn one shared object into two copies.
            return False
        seen_ids.add(id(value))
    if isinstance(value, list):
        return all(_is_json(item, seen_ids) for item in value)
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(item, seen_ids) for key, item in value.items())
    if isinstance(value, int):
        return value.bit_length() <= 64
    return (
        value is None or isinstance(value, str) or (type(value) is float and math.isfinite(value))
    )
