"""The browser client's static files, and the HTTP headers to serve them with.

This package imports no other part of Duelhall. `static/js/main.js` is the page's entry point.
"""

import inspect
from pathlib import Path

STATIC = Path(__file__).with_name("static")

_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With this, a browser refuses to turn any string into markup.
    "require-trusted-types-for 'script'",
)

HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Revalidated on each use, so that old and new modules never mix after an upgrade.
    "Cache-Control": "no-cache",
}


def board_folder(game: object) -> Path | None:
    """Return the `web` folder beside the game's class, or None if it has no `board.js`."""
    folder = Path(inspect.getfile(type(game))).with_name("web")
    return folder if (folder / "board.js").is_file() else None
