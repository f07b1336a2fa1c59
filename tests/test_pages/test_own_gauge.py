"""The page in docs/web-api.md, as it is written there."""

import re

from conftest import ROOT
from playwright.sync_api import expect
from serving import ok, serve


def test_the_page_shows_a_gauge_and_keeps_to_one_room(browser, other_site):
    written = re.findall(r"```html\n(.*?)```", (ROOT / "docs/web-api.md").read_text("utf-8"), re.S)
    with (
        serve("--engine", "fast", "--allow-origin", other_site.url) as server,
        browser.new_page() as page,
    ):
        own = written[0].replace("http://localhost:8000", server.url)
        (other_site.folder / "gauge.html").write_text(own)
        for _ in range(2):
            page.goto(f"{other_site.url}/gauge.html")
            page.wait_for_function("document.querySelector('meter').value > 0")
            expect(page.frame_locator("iframe").get_by_text("Support chat")).to_be_visible()
        assert len(ok(server.client.get("/v1/rooms"))["rooms"]) == 1
