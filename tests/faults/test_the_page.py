import re
from pathlib import Path

TESTS = Path(__file__).parents[1]


def test_every_fault_in_the_docs_names_tests_that_exist():
    page = (TESTS.parent / "docs/contributors/faults.md").read_text("utf-8")
    _, *rows = [line for line in page.splitlines() if line.startswith("| ")]
    assert rows
    for row in rows:
        for named in row.split(" | ")[-1].removesuffix(" |").split(", "):
            folder, file, test = re.fullmatch(r"`(\w+)/(\w+): (\w+)`", named).groups()
            source = (TESTS / folder / f"test_{file}.py").read_text("utf-8")
            assert f"def test_{test}(" in source, named
