"""The `--version` flag."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_version_is_printed_and_has_a_section_in_the_changelog(commands):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    done = commands.run("--version")
    assert (done.returncode, done.stdout) == (0, f"duelhall {version}\n")
    assert f"\n## {version.partition('.dev')[0]}" in (ROOT / "CHANGELOG.md").read_text("utf-8")
