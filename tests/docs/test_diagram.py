"""The architecture diagram shows the layers that import-linter enforces."""

import re
import tomllib
from itertools import groupby

import pytest

from tests.support.docs import DOCS, ROOT


def drawn_rows(css_class):
    """Return the set of labels in each row of boxes, from the top."""
    drawing = (DOCS / "contributors/architecture.svg").read_text("utf-8")
    labels = re.findall(rf'<text class="{css_class}" x="\d+" y="(\d+)">(\w+)<', drawing)
    labels = sorted((int(y), name) for y, name in labels if name != "web")  # It is not Python.
    return [{name for _, name in row} for _, row in groupby(labels, key=lambda label: label[0])]


@pytest.mark.parametrize(
    ("css_class", "containers"), [("name", None), ("layer", ["duelhall_server"])]
)
def test_the_boxes_are_the_layers_of_the_contract(css_class, containers):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = next(
        contract["layers"]
        for contract in project["tool"]["importlinter"]["contracts"]
        if contract["type"] == "layers" and contract.get("containers") == containers
    )
    expected = [set(re.findall(r"\w+", layer.replace("duelhall_", ""))) for layer in layers]
    assert drawn_rows(css_class) == expected
