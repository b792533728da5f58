"""Fixtures that run real Chromium. Any error in a page's console fails its test.

The tests share one Chromium, which is slow to start, and so one event loop.
"""

import json
import os
import re
import shutil
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.support.pages import LAN_HOST
from tests.support.wire import TIMEOUT_S

expect.set_options(timeout=TIMEOUT_S * 1000)

# The headless shell is the same engine without the windows, which cost more than most pages.
PROGRAMS = ["chromium-headless-shell", "chromium", "chrome"]
ARGUMENTS = [
    "--disable-gpu",  # Or it emulates one.
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    def __init__(self, chromium):
        self._chromium = chromium
        self.errors = []
        self.expected = "$^"
        """A pattern for the browser's own reports of failures that the test brings about."""

    async def open(
        self,
        site,
        path="/",
        by=None,
        instant=True,
        width=1440,
        height=None,
        prepare=None,
        **options,
    ):
        """Open a page in a browser context of its own, signed in as `by`.

        `instant` switches animations and pauses off. `prepare` is given the page before it loads.
        """
        viewport = {"width": width, "height": height or (900 if width > 700 else 844)}
        context = await self._chromium.new_context(viewport=viewport, **options)
        page = await context.new_page()
        page.set_default_timeout(TIMEOUT_S * 1000)
        page.on("console", lambda note: note.type == "error" and self.errors.append(note.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        if by:
            token = json.dumps(json.dumps(await site.account(by)))
            await page.add_init_script(f"localStorage['duelhall.token'] ??= {token}")
            if instant:
                await site.http(
                    "PATCH", "/settings", {"animation_ms": 0, "move_pause_ms": 0}, by=by
                )
        if prepare:
            await prepare(page)
        await page.goto(site.url + path if path.startswith("/") else path)
        return page


def pytest_itemcollected(item):
    if pytest_asyncio.is_async_test(item):
        item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest_asyncio.fixture(loop_scope="session")
async def exits():
    async with AsyncExitStack() as stack:
        yield stack


@pytest_asyncio.fixture(loop_scope="session")
async def server(start_server):
    return await start_server()


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
    assert program, "install Chromium, or name it in the variable CHROMIUM"
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=program, args=ARGUMENTS)
        yield chromium
        await chromium.close()


@pytest_asyncio.fixture(loop_scope="session")
async def browser(chromium, exits):
    """Depends on `exits`, so that pages close before their servers do."""
    browser = Browser(chromium)
    yield browser
    for context in chromium.contexts:
        await context.close()
    assert [error for error in browser.errors if not re.search(browser.expected, error)] == []


@pytest.fixture(scope="session")
def axe():
    source = Path(__file__).parents[2] / "clients/web/node_modules/axe-core/axe.min.js"
    assert source.exists(), "run `npm install` in clients/web"
    return source.read_text()
