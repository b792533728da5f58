"""The page behind a proxy that serves it under a sub-path, which the server cannot tell."""

import pytest
from playwright.async_api import expect

from tests.support.nginx import start_nginx

pytestmark = pytest.mark.slow


async def test_the_page_names_the_cause(server, browser, exits, tmp_path):
    block = f"""server {{
        listen ADDRESS;
        location /duelhall/ {{ proxy_pass {server.url}/; }}
        location / {{ return 404; }}
    }}"""
    address = await start_nginx(exits, tmp_path, block)
    browser.expected = "404|MIME type"
    page = await browser.open(server, f"http://{address}/duelhall/")
    await expect(page.get_by_text("sub-path")).to_be_visible()
