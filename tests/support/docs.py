"""Finds code blocks in the manual, so that tests run the very lines that users copy."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def code_blocks(folder="", language=r"\w*"):
    """Every fenced block in that folder of the manual."""
    fence = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    pages = sorted((ROOT / "docs" / folder).rglob("*.md"))
    return [block for page in pages for block in fence.findall(page.read_text("utf-8"))]


def code_block(holding, folder=""):
    """The one fenced block that holds that text."""
    (block,) = {each for each in code_blocks(folder) if holding in each}
    return block
