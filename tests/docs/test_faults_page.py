"""The manual's list of faults names only tests that exist."""

from tests.support.docs import ROOT


def test_every_fault_names_tests_that_exist():
    page = (ROOT / "docs/contributors/faults.md").read_text("utf-8")
    _, *rows = [line for line in page.splitlines() if line.startswith("| ")]
    assert rows
    for row in rows:
        for named in row.split(" | ")[-1].removesuffix(" |").split(", "):
            file, test = named.strip("`").split("::")
            assert f"def {test}(" in (ROOT / "tests" / file).read_text("utf-8"), named
