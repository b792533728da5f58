"""The public surface agrees with its snapshots.

docs/contributors/promises.md says what to do on a failure.
"""

import importlib
import re
from pathlib import Path

import pytest

from tests.promises.record import ADVICE_ON_A_BREAK, SNAPSHOTS, SURFACES, read
from tests.promises.surface.python import MODULES
from tests.promises.surface.terms import SEPARATOR, find_breaks


@pytest.mark.parametrize("name", SURFACES)
def test_every_change_to_the_public_surface_has_been_recorded(name):
    promised, today = read(SNAPSHOTS / f"{name}.json"), SURFACES[name]()
    if broken := find_breaks(promised, today):
        pytest.fail(
            "\n".join(["These could break a program:", *broken, ADVICE_ON_A_BREAK]), pytrace=False
        )
    if added := [place for place in today if today[place] != promised.get(place)]:
        remedy = "These are additions. Record them with `python -m tests.promises.record`:"
        pytest.fail("\n".join([remedy, *added]), pytrace=False)


def test_a_compiled_class_hides_no_member_that_its_source_has():
    """Cython shows an attribute only if the .pxd makes it public."""
    checked = 0
    for place in read(SNAPSHOTS / "python.json"):
        owner, *inner = place.split(SEPARATOR)
        module, _, name = owner.rpartition(".")
        kind = getattr(importlib.import_module(module), name)
        if (
            len(inner) == 1
            and inner != ["()"]
            and "__pyx_vtable__" in getattr(kind, "__dict__", ())
        ):
            assert hasattr(kind, inner[0]), place
            checked += 1
    assert checked or not importlib.import_module("duelhall_games").COMPILED


def test_the_modules_are_those_that_the_docs_call_public():
    page = (Path(__file__).parents[2] / "docs/contributors/architecture.md").read_text("utf-8")
    (sentence,) = re.findall(r"names in `__all__` of (.*?)\.\s", page, re.DOTALL)
    assert re.findall("`(.*?)`", sentence) == MODULES
