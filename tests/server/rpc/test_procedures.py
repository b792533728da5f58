"""Nodes of one `RPC_VERSION` agree on what their calls put on the wire."""

import json
from dataclasses import make_dataclass

from duelhall_server.rpc.peers import name_of
from tests.server.rpc.snapshot import SNAPSHOT, describe, describe_all, procedures

ADVICE = (
    "a call has changed on the wire: raise RPC_VERSION if this one has been released, "
    "then run `uv run python -m tests.server.rpc.snapshot`"
)


def test_the_procedures_are_those_of_the_snapshot():
    assert describe_all() == json.loads(SNAPSHOT.read_text("utf-8")), ADVICE


def test_no_two_procedures_share_a_name():
    names = [name_of(method) for method in procedures()]
    assert len(set(names)) == len(names)


def test_the_snapshot_sees_a_renamed_field_but_not_a_renamed_parameter_or_class():
    async def original(self, match: make_dataclass("Match", [("id", str)])) -> int: ...
    async def same_wire(self, game: make_dataclass("Game", [("id", str)])) -> int: ...
    async def other_field(self, match: make_dataclass("Match", [("key", str)])) -> int: ...
    async def other_answer(self, match: make_dataclass("Match", [("id", str)])) -> str: ...

    assert describe(original) == describe(same_wire)
    assert describe(original) not in (describe(other_field), describe(other_answer))
