"""Serves the files of the browser client from memory, as a whole class may open it at once.

Each file has two addresses. The plain one, such as `/static/js/main.js`, is checked with the server
at each use. The page itself uses `/v/VERSION/static/js/main.js`, which a browser keeps for good.
VERSION changes with any file, so old and new modules never mix after an upgrade.
"""

import base64
import gzip
import hashlib
import json
import mimetypes
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Scope

from duelhall_games import Game
from duelhall_web import HEADERS, STATIC, board_folder

# Each of these paths gets index.html, whose script then draws the right page.
_PAGE_PATHS = re.compile(
    r"/(decks|history|account|join|(match|invite|players)/[^/]+"
    r"|(bots|ladders|tournaments|admin)(/[^/]+)?)?/?"
)
_VERSIONED = re.compile(r"(/v/\w+)?(.*)", re.DOTALL)
_INLINE_SCRIPT = re.compile(r'<script(?: type="importmap")?>(.*?)</script>', re.DOTALL)
_POLICY_HEADER = "Content-Security-Policy"


@dataclass
class _File:
    """One file, with its digest and its compressed form made on first use."""

    content: bytes
    media_type: str | None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:16]

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.content)

    def response(self, request: Headers, headers: dict[str, str]) -> Response:
        headers = headers | {"ETag": f'W/"{self.digest}"', "Vary": "Accept-Encoding"}
        if self.digest in request.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        if "gzip" in request.get("accept-encoding", ""):
            headers["Content-Encoding"] = "gzip"
            return Response(self.compressed, headers=headers, media_type=self.media_type)
        return Response(self.content, headers=headers, media_type=self.media_type)


class StaticFiles:
    """The files of the page and of each game's board, by their paths."""

    def __init__(self, games: Iterable[Game]) -> None:
        self._files = dict(_read_folder(STATIC, "/static"))
        for game in games:
            if folder := board_folder(game):
                self._files |= _read_folder(folder, f"/boards/{game.id}")
        digests = sorted((path, file.digest) for path, file in self._files.items())
        self._prefix = "/v/" + hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:12]
        self._index, self._index_headers = self._versioned_index()

    def response(self, scope: Scope) -> Response | None:
        """Return the page or the file that a request asks for, or None if it asks for neither."""
        if scope["method"] not in ("GET", "HEAD"):
            return None
        if _PAGE_PATHS.fullmatch(scope["path"]):
            return self._index.response(Headers(scope=scope), self._index_headers)
        prefix, path = _VERSIONED.findall(scope["path"])[0]
        if (file := self._files.get(path)) is None:
            return None
        # A tab from before an upgrade asks under another version, and must not keep the answer.
        immutable = {"Cache-Control": "public, max-age=31536000, immutable"}
        headers = HEADERS | immutable if prefix == self._prefix else HEADERS
        return file.response(Headers(scope=scope), headers)

    def _versioned_index(self) -> tuple[_File, dict[str, str]]:
        """Return index.html with its links and imports under the version, and its headers."""
        imports = {folder: self._prefix + folder for folder in ("/static/", "/boards/")}
        import_map = json.dumps({"imports": imports})
        html = self._files["/static/index.html"].content.decode().replace("\r\n", "\n")
        html = html.replace('"/static/', f'"{self._prefix}/static/')
        html = html.replace("<title>", f'<script type="importmap">{import_map}</script><title>', 1)
        scripts = " ".join(map(_hash_source, _INLINE_SCRIPT.findall(html)))
        policy = HEADERS[_POLICY_HEADER].replace(
            "script-src 'self'", f"script-src 'self' {scripts}"
        )
        return _File(html.encode(), "text/html"), HEADERS | {_POLICY_HEADER: policy}


def _hash_source(script: str) -> str:
    """Return what a content security policy must list for this inline script to run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


@cache
def _read_folder(folder: Path, url: str) -> dict[str, _File]:
    types = mimetypes.MimeTypes()  # Not the system's: Windows may call a script `text/plain`.
    return {
        f"{url}/{file.relative_to(folder).as_posix()}": _File(
            file.read_bytes(), types.guess_type(file.name)[0]
        )
        for file in folder.rglob("*")
        if file.is_file()
    }
