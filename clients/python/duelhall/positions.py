"""All that goes into one move of a bot, and the file that keeps it."""

import base64
import io
import json
import math
import pickle
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Literal, NoReturn, cast

from pydantic import Base64Bytes, BaseModel, Field, ValidationError

from duelhall.bot import Turn
from duelhall.files import read_within
from duelhall_protocol import DuelhallError
from duelhall_protocol.messages import State
from duelhall_protocol.validation import explain

FORMAT = 1
MAX_BYTES = 64 * 1024 * 1024
MAX_DEPTH = 200

_STATE_NEEDS = ["match", "game", "players", "options", "rules", "seat", "turn", "to_move"]
_STATE_NEEDS += ["view", "legal"]


@dataclass(frozen=True)
class Position:
    """It gives the same `Turn` each time, in any process."""

    state: State
    rules_document: dict[str, Any]
    memory: bytes | None
    """Pickled, as only a process that has loaded the bot can import the classes that it holds."""

    seed: int | str
    budget: float
    nodes: int | None = None

    def turn(self) -> Turn:
        return Turn.from_state(
            self.state,
            rules_document=self.rules_document,
            memory=pickle.loads(self.memory) if self.memory else {},
            rng=Random(self.seed),
            budget=self.budget,
            nodes=self.nodes,
        )

    def document(self, fault: dict[str, str]) -> dict[str, Any]:
        """What `read_position` reads, once it is written as JSON."""
        return {
            "format": FORMAT,
            "fault": fault,
            "seed": self.seed,
            "budget": self.budget,
            "nodes": self.nodes,
            "state": self.state,
            **_memory_field(self.memory),
            "rules_document": self.rules_document,
        }


class _File(BaseModel):
    format: Literal[1]
    fault: dict[str, str] = {}
    seed: int | str
    budget: float = Field(gt=0)
    nodes: int | None = None
    state: dict[str, Any]
    memory: dict[str, Any] = {}
    pickled_memory: Base64Bytes | None = None
    rules_document: dict[str, Any]


def read_position(path: Path, *, unpickle: bool = False) -> tuple[Position, dict[str, str]]:
    """A saved position, and the fault that it was saved for."""
    try:
        document = json.loads(read_within(path, MAX_BYTES, "a saved position").decode("utf-8-sig"))
        if _depth(document) > MAX_DEPTH:
            raise RecursionError
        saved = _File.model_validate(document)
    except OSError as problem:
        raise DuelhallError(f"cannot read {path}: {problem.strerror}") from None
    except UnicodeDecodeError:
        raise DuelhallError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except ValidationError as invalid:
        first = invalid.errors()[0]
        cause = explain(first) if first["loc"] else "it is no JSON object"
        raise DuelhallError(f"{path} is not a saved position of format {FORMAT}: {cause}") from None
    except RecursionError:
        raise DuelhallError(f"{path}: the limit on nesting is {MAX_DEPTH} levels") from None
    except ValueError as problem:
        raise DuelhallError(f"{path} is not valid JSON: {problem}") from None
    if saved.pickled_memory and not unpickle:
        raise DuelhallError(
            f"{path} holds the bot's memory as a pickle, which can run any code; "
            "add --unpickle if you trust the file"
        )
    if missing := [name for name in _STATE_NEEDS if name not in saved.state]:
        raise DuelhallError(f"{path}: its state lacks {', '.join(missing)}")
    state, memory = cast(State, saved.state), saved.pickled_memory or pickle.dumps(saved.memory)
    position = Position(state, saved.rules_document, memory, saved.seed, saved.budget, saved.nodes)
    return position, saved.fault


def _depth(document: object) -> int:
    depth, level = 0, [document]
    while nests := [each for each in level if isinstance(each, list | dict)]:
        level = [
            item for nest in nests for item in (nest.values() if isinstance(nest, dict) else nest)
        ]
        depth += 1
    return depth


class _NoClasses(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(name)


def _memory_field(memory: bytes | None) -> dict[str, Any]:
    """JSON where that loses nothing, as it can be read, and opened safely."""
    if not memory:
        return {"memory": {}}
    try:
        plain = _NoClasses(io.BytesIO(memory)).load()
        if _is_json(plain, set()) and _depth(plain) < MAX_DEPTH:
            return {"memory": plain}
    except (pickle.UnpicklingError, RecursionError):
        pass
    return {"pickled_memory": base64.b64encode(memory).decode()}


def _is_json(value: object, met: set[int]) -> bool:
    if isinstance(value, list | dict):
        if id(value) in met:  # JSON would make two of it.
            return False
        met.add(id(value))
    if isinstance(value, list):
        return all(_is_json(item, met) for item in value)
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(item, met) for key, item in value.items())
    if isinstance(value, int):
        return value.bit_length() <= 64
    return (
        value is None or isinstance(value, str) or (type(value) is float and math.isfinite(value))
    )
