"""The page's files: never refused, and kept by browsers."""

import re

from duelhall_web import STATIC


def fetch(server, path, **headers):
    return server.http("GET", f"/../..{path}", headers=headers)


async def test_files_and_health_checks_are_answered_when_all_else_is_refused(start_server):
    server = await start_server(http_rate="1 per hour")
    assert [(await server.http("GET", "/games")).status_code for _ in range(2)] == [200, 429]
    for path in ("/", "/match/x", "/static/js/main.js", "/boards/arcomage/board.js", "/healthz"):
        assert (await fetch(server, path)).status_code == 200


async def test_the_page_names_files_that_a_browser_may_keep_for_good(server):
    page = await fetch(server, "/")
    assert page.headers["cache-control"] == "no-cache"
    (script,) = set(re.findall(r'"(/v/\w+/static/js/main.js)"', page.text))
    kept = await fetch(server, script)
    assert kept.content == (STATIC / "js/main.js").read_bytes()
    assert "immutable" in kept.headers["cache-control"]
    assert (
        kept.headers["content-encoding"] == "gzip" and "javascript" in kept.headers["content-type"]
    )
    for path in ("/static/js/main.js", "/v/older/static/js/main.js"):
        checked = await fetch(server, path, **{"If-None-Match": kept.headers["etag"]})
        assert (checked.status_code, checked.headers["cache-control"]) == (304, "no-cache")
    for path in ("/static/js/missing.js", "/static/%2e%2e/__init__.py", "/static/js"):
        assert (await fetch(server, path)).status_code == 404
