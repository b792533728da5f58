"""The references that `mkdocs build --strict` cannot check lead somewhere."""

import os
import re
from pathlib import Path

import pytest

from tests.support.docs import DOCS, ROOT

SOURCE_FOLDERS = [
    *("benchmarks", "bots", "cli", "clients", "games", "lab", "migrations", "ops", "protocol"),
    *("server", "tests", "typings", ".ci"),
]
SOURCE_SUFFIXES = {".py", ".js", ".mjs", ".ts", ".toml", ".yml", ".env", ".cfg", ".rules"}
READERS = ["players", "bot-authors", "operators", "game-designers", "contributors"]


def links_of(page):
    """Return the file and the anchor of each relative link on the page."""
    links = re.findall(r"\]\(([^):#\s]*)(?:#([^)]+))?\)", page.read_text("utf-8"))
    return [(page.parent / path if path else page, anchor) for path, anchor in links]


def anchors_of(page):
    """Return the anchors that a code host gives the page's headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def source_files():
    paths = [path for path in ROOT.iterdir() if path.is_file()]
    for top in SOURCE_FOLDERS:
        for folder, subfolders, names in os.walk(ROOT / top):
            subfolders[:] = set(subfolders) - {"node_modules", "kept", "build"}
            paths += [Path(folder, name) for name in names]
    return [path for path in paths if path.suffix in SOURCE_SUFFIXES]


def test_every_relative_link_works_on_a_code_host():
    pages = [*ROOT.glob("*.md"), *DOCS.rglob("*.md")]
    links = [(page, *link) for page in pages for link in links_of(page)]
    assert len(links) > 300
    broken = [
        f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
        for page, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert not broken


def test_every_page_that_the_source_cites_exists():
    cited = {
        page: source.relative_to(ROOT)
        for source in source_files()
        for page in re.findall(r"\bdocs/[\w/-]+\.(?:md|svg)", source.read_text("utf-8"))
    }
    assert cited
    assert not {page: source for page, source in cited.items() if not (ROOT / page).exists()}


def test_every_source_path_that_the_manual_names_exists():
    path_in_prose = re.compile(rf"`((?:{'|'.join(SOURCE_FOLDERS)})/[\w./-]+)`")
    named = {
        path: page.name
        for page in DOCS.rglob("*.md")
        for path in path_in_prose.findall(page.read_text("utf-8"))
        if page.name != "faults.md"  # Its tests have a notation, and a check, of their own.
    }
    assert named
    assert not {path: page for path, page in named.items() if not (ROOT / path).exists()}


@pytest.mark.parametrize("reader", READERS)
def test_a_folder_s_index_lists_all_its_pages(reader):
    index = DOCS / reader / "README.md"
    listed = {target for target, _ in links_of(index)}
    assert set((DOCS / reader).glob("*.md")) - listed == {index}
