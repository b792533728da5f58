"""The docs' code blocks, so that tests run the very lines that users copy."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def code_block(page, holding):
    """The one fenced block of docs/PAGE.md that holds that text."""
    text = (ROOT / "docs" / f"{page}.md").read_text()
    blocks = re.findall(r"^```\w*\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    (block,) = [each for each in blocks if holding in each]
    return block
