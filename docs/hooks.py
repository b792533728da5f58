"""MkDocs hooks that let the same Markdown work on the site and on a code host.

A code host can follow a relative link to any file in the repository, but the site holds only
`docs/`. These hooks add a page for each other file that is linked, and point the links at it.
"""

import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
CHANGELOG = ROOT / "CHANGELOG.md"

RELATIVE_LINK = re.compile(r"(?<=\]\()[^)#:\s]+(?=[)#])")
HIDDEN_DIRECTIVE = re.compile(r"^<!-- (::: .+) -->$", re.MULTILINE)


def on_files(files: Files, config: MkDocsConfig) -> None:
    """Add the changelog, and a page for each source file that the manual links to."""
    linked = {
        (DOCS / page.src_uri).parent.joinpath(link).resolve()
        for page in files.documentation_pages()
        for link in RELATIVE_LINK.findall(page.content_string)
    }
    files.append(File.generated(config, site_path(CHANGELOG), abs_src_path=str(CHANGELOG)))
    for path in sorted(linked):
        if is_source(path) and path.is_file():  # MkDocs reports the link to a missing file.
            content, unlisted = source_page(path), InclusionLevel.NOT_IN_NAV
            files.append(
                File.generated(config, site_path(path), content=content, inclusion=unlisted)
            )


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Point each link at the site's copy of its target, and uncover mkdocstrings' directives."""
    if page.file.abs_src_path is None:
        return markdown
    source_folder = Path(page.file.abs_src_path).parent
    site_folder = Path(page.file.src_uri).parent

    def relink(link: re.Match[str]) -> str:
        target = site_path((source_folder / link[0]).resolve())
        return Path(os.path.relpath(target, site_folder)).as_posix()

    return HIDDEN_DIRECTIVE.sub(r"\1", RELATIVE_LINK.sub(relink, markdown))


def is_source(path: Path) -> bool:
    """Return whether the site shows this file as a listing."""
    return path != CHANGELOG and (path.suffix == ".py" or not path.is_relative_to(DOCS))


def site_path(path: Path) -> str:
    """Return where a file of the repository is among the site's sources."""
    if is_source(path):
        return f"source/{path.relative_to(ROOT).as_posix()}.md"
    return "changelog.md" if path == CHANGELOG else path.relative_to(DOCS).as_posix()


def source_page(path: Path) -> str:
    """Return a page that lists the file, and that search leaves out."""
    return (
        "---\nsearch: {exclude: true}\n---\n\n"
        f"# {path.name}\n\n`{path.relative_to(ROOT).as_posix()}`\n\n"
        f"````{path.suffix.removeprefix('.')}\n{path.read_text('utf-8')}````\n"
    )
