"""Find code blocks in the manual, so that tests run the same lines that users copy."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def blocks_of(page, language=r"\w*"):
    """Return the text of each fenced block on the page."""
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def code_blocks(folder="", language=r"\w*"):
    """Return the text of each fenced block in that folder of the manual."""
    pages = sorted((DOCS / folder).rglob("*.md"))
    return [block for page in pages for block in blocks_of(page, language)]


def code_block(text, folder=""):
    """Return the only fenced block that contains the text."""
    (block,) = {each for each in code_blocks(folder) if text in each}
    return block
