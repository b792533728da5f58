"""The checker of the public surface reports each kind of planted break, and no addition."""

import importlib
import sys
import textwrap
from itertools import count

import pytest
import typer

from tests.promises.record import read, record
from tests.promises.surface import commands, python, wire
from tests.promises.surface.schemas import describe_input, describe_output
from tests.promises.surface.terms import find_breaks

PYTHON = """
    from abc import ABC, abstractmethod
    from dataclasses import dataclass
    from enum import StrEnum
    from typing import Sequence, TypeAlias, TypeVar
    __all__ = ["Player", "Turn", "Why", "Wrong", "run"]
    Source: TypeAlias = str | bytes
    T = TypeVar("T")
    Several = Annotated[list[T], "few"]
    WAIT = 5
    def run(bot: Source, names: list[str], wait: int = WAIT, *, seed: int = 0) -> int | None: ...
    class Why(StrEnum):
        LATE = "late"
    class Wrong(ValueError):
        def __init__(self, cause):
            self.cause = cause
    @dataclass
    class Turn:
        seat: int
        budget: float
    class Player(ABC):
        @abstractmethod
        def choose(self, turn): ...
        def rest(self): ...
"""

COMMANDS = """
    from typing import Annotated, Literal
    from typer import Option, Typer
    app = Typer(add_completion=False)
    @app.command()
    def up(): ...
    @app.command()
    def duel(
        game: str, bot: str,
        games: Annotated[int, Option("--games", "-n", max=100)] = 20,
        form: Literal["csv", "table"] = "table",
        url: Annotated[str, Option(envvar="URL")] = "",
    ): ...
"""

HTTP = """
    from typing import Literal, NotRequired
    from fastapi import FastAPI
    from pydantic import BaseModel, Field
    from typing_extensions import TypedDict
    app = FastAPI()
    class Body(BaseModel):
        name: str = Field(max_length=32)
        size: int = Field(1, ge=0)
        kind: Literal["bot", "human"] | None = None
        cards: list[str] = []
    class Row(TypedDict):
        rating: float
        winner: int
        status: Literal["open", "closed"]
    @app.post("/rows/{row}", status_code=201)
    def add(row: str, body: Body, limit: int = 50) -> list[Row]: ...
"""

SOCKET = """
    from typing import Literal, NotRequired
    from pydantic import BaseModel
    from typing_extensions import TypedDict
    class Move(BaseModel):
        type: Literal["move"]
        note: str | None = None
    class State(TypedDict):
        type: Literal["state"]
        turn: int
"""

# What is replaced, by what, and the words of the complaint; None if it breaks nothing.
CHANGES = {
    PYTHON: [
        (', "run"]', "]", "run: it is gone"),
        ("seed: int", "dice: int", "run > seed: it is gone"),
        ("seed: int = 0", "seed: int", "seed: `required`"),
        ("seed: int = 0", "seed: int = 0, url: str", "url: it is new, and required"),
        ("bot: Source, names: list[str]", "names: list[str], bot: Source", "bot: `position`"),
        ("wait: int = WAIT, *", "*, wait: int = WAIT", "wait: `position`"),
        ("bot: Source,", "bot: Source, /,", "bot: `named`"),
        ("WAIT = 5", "WAIT = 6", "wait: `default`"),
        ("str | bytes", "str", "bot: `takes`"),
        ("-> int | None", "-> str | None", "run: `gives`"),
        ("def run", "async def run", "run: `is`"),
        ('"late"', '"slow"', "LATE: `is`"),
        ("(ValueError)", "(Exception)", "Wrong: `has`"),
        ("self.cause", "self.why", "Wrong > cause: it is gone"),
        ("seat: int", "seat: int | None", "Turn > seat: `gives`"),
        ("budget: float", "budget: float\n        nodes: int", "nodes: it is new, and required"),
        ("seat: int", "first: bool\n        seat: int", "seat: `position`"),
        ("def rest", "@abstractmethod\n        def rest", "rest: `required`"),
        ("def rest", "def _rest", "Player > rest: it is gone"),
        ("choose(self, turn)", "choose(self, turn, clock=None)", "choose: `overridden`"),
        ("seed: int = 0", "url: str = '', seed: int = 0", None),
        ("names: list[str]", "names: Sequence[str] | None = None", None),
        ("-> int | None", "-> int", None),
        ("Source", "Origin", None),
        ("names: list[str]", "names: Several[str]", None),
        ("names: list[str]", "names: Several[int]", "names: `takes`"),
        ("budget: float", "budget: float\n        nodes: int = 0", None),
        ("def rest", "def sleep(self, hours): ...\n        def rest", None),
    ],
    COMMANDS: [
        ("def up", "def start", "duelhall up: it is gone"),
        (', "-n"', "", "-n: it is gone"),
        ("game: str, bot: str", "bot: str, game: str", "argument 1: `is`"),
        ("def up()", "def up(port: int)", "argument 1: it is new, and required"),
        ("max=100", "max=99", "--games: `maximum`"),
        ("= 20", "= 30", "--games: `default`"),
        ('"csv", "table"', '"jsonl", "table"', "--form: `only`"),
        ("[str, Option(env", "[bool, Option(env", "--url: `takes`"),
        ('envvar="URL"', "", "--url: `has`"),
        ("max=100", "max=200, help='How many.'", None),
        ('"csv", "table"', '"csv", "jsonl", "table"', None),
        ("def up()", "def up(port: int = 0)", None),
    ],
    HTTP: [
        ("app.post", "app.put", "POST /rows/{}: it is gone"),
        ("201", "200", "201: it is gone"),
        ("limit: int = 50", "limit: int", "query limit: `required`"),
        ("cards: list[str] = []", "decks: list[str] = []", "cards: it is gone"),
        ("= []", "= []\n        email: str", "email: it is new, and required"),
        ("max_length=32", "max_length=31", "name: `maxLength`"),
        ("max_length=32", "max_length=32, pattern='^a'", "name: `pattern`"),
        ("ge=0", "ge=1", "size: `minimum`"),
        ("ge=0", "ge=0, le=9", "size: `maximum`"),
        ('"bot", "human"', '"bot"', "kind: `only`"),
        ("] | None = None", '] = "bot"', "kind: `takes`"),
        ("list[str]", "list[int]", "cards > []: `takes`"),
        ("(BaseModel)", "(BaseModel, extra='forbid')", "body: `closed`"),
        ("rating: float", "score: float", "rating: it is gone"),
        ("rating: float", "rating: NotRequired[float]", "rating: `always`"),
        ("winner: int", "winner: int | None", "winner: `gives`"),
        ("winner: int", "winner: str", "winner: `gives`"),
        ('"open", "closed"', '"open", "shut"', "status: `has`"),
        ("Row", "Standing", None),
        (
            'row}", status_code=201)\n    def add(row',
            'id}", status_code=201)\n    def new(id',
            None,
        ),
        ("max_length=32", "default='', max_length=64", None),
        ("size: int", "size: float", None),
        ("list[str] = []", "list[str] | Annotated[str, Field(max_length=9)] = []", None),
        ("= []", "= []\n        more: dict[str, int] = {}", None),
        ("winner: int", "winner: int\n        games: int", None),
    ],
    SOCKET: [
        ('"move"', '"play"', "request move: it is gone"),
        ("str | None = None", "str | None", "note: `required`"),
        ('"state"', '"position"', "message state: it is gone"),
        ("turn: int", "turn: NotRequired[int]", "turn: `always`"),
        ("turn: int", "turn: int\n        seq: int", None),
    ],
}

DESCRIBE = {
    PYTHON: lambda module: {
        place.partition(".")[2]: own for place, own in python.python([module.__name__]).items()
    },
    COMMANDS: lambda module: commands.command("duelhall", typer.main.get_command(module.app)),
    HTTP: lambda module: wire.routes(module.app.openapi()),
    SOCKET: lambda module: (
        wire.kinds("request", [module.Move], describe_input, "validation")
        | wire.kinds("message", [module.State], describe_output, "serialization")
    ),
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    numbers = count()

    def load(source):
        name = f"duelhall_planted_{next(numbers)}"
        head = "from typing import Annotated\n"
        (tmp_path / f"{name}.py").write_text(head + textwrap.dedent(source))
        importlib.invalidate_caches()
        return importlib.import_module(name)

    yield load
    for number in range(next(numbers)):
        sys.modules.pop(f"duelhall_planted_{number}", None)


@pytest.mark.parametrize("source", CHANGES, ids=["python", "commands", "http", "socket"])
def test_a_break_is_reported_and_an_addition_is_not(load, source):
    promised = DESCRIBE[source](load(source))
    for old, new, complaint in CHANGES[source]:
        assert old in source
        found = find_breaks(promised, DESCRIBE[source](load(source.replace(old, new))))
        assert any(complaint in line for line in found) if complaint else not found, (new, found)


def test_recording_takes_additions_and_a_break_only_when_it_is_meant(tmp_path):
    first, more = {"up": {}}, {"up": {}, "up > --port": {"takes": ["integer"]}}
    for surface in (first, more):
        assert record({"commands": surface.copy}, tmp_path) == []
        assert read(tmp_path / "commands.json") == surface
    refused = record({"other": first.copy, "commands": first.copy}, tmp_path)
    assert refused == ["up > --port: it is gone"]
    assert [read(file) for file in tmp_path.iterdir()] == [more]
    assert record({"commands": first.copy}, tmp_path, breaking=True) == refused
    assert read(tmp_path / "commands.json") == first
