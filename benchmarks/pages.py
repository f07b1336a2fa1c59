"""How long each page takes to be drawn in Chromium. `benchmarks.store` fills the database."""

import argparse
import shutil
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Page, sync_playwright

from benchmarks.page import PAGE, publish
from benchmarks.web import started

_PAGES = {
    "Overview": "overview",
    "Overview, searched": "overview?search=flight",
    "A chart's posts": "overview?posts=anger&behind=emotion%3Danger",
    "Topics": "topics",
    "Compare periods": "compare",
    "Compare places": "compare?by=place",
    "Person": "person",
    "Friends": "friends",
    "Map": "map",
    "Show": "show",
    "Forum": "forum",
    "Review": "review",
}
# Every part of a page is marked busy until its data has come and its chart is drawn.
_DRAWN = """async (fragment) => {
    const start = fragment ? performance.now() : 0;
    if (fragment) await new Promise((go) => ((onhashchange = go), (location.hash = fragment)));
    const has = (selector) => document.querySelector(selector);
    do {
        await new Promise((go) => setTimeout(go, 10));
        if (has('[role="alert"]')) throw new Error(has('[role="alert"]').textContent);
    } while (!has("h1") || has('[aria-busy="true"]'));
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def drawn(page: Page, fragment: str | None = None) -> float:
    """Milliseconds to the frame after the last chart: from opening the tab, or from a link."""
    taken = page.evaluate(_DRAWN, fragment)
    # What a page goes on to ask for must not slow the next one.
    page.get_by_text("Looking for entities").first.wait_for(state="hidden", timeout=0)
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", type=Path, default=Path("million.db"))
    parser.add_argument("--collection", default="million")
    parser.add_argument("--page", type=Path, default=PAGE.with_name("applications.md"))
    given = parser.parse_args()
    if not given.db.exists():
        parser.error(f"{given.db} is missing: python -m benchmarks.store makes it.")
    serving = started("-m", "moodline", "serve", "--port", "0", "--db", str(given.db.resolve()))
    with serving as port, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(timezone_id="Asia/Kolkata")
        inside = f"#/c/{quote(given.collection, safe='')}"
        fragments = {"Home": "#/"} | {name: f"{inside}/{path}" for name, path in _PAGES.items()}
        rows = []
        for name, fragment in fragments.items():
            with context.new_page() as page:
                page.goto(f"http://127.0.0.1:{port}/{fragment}", wait_until="commit")
                opened = drawn(page)
                drawn(page, "#/rooms")
                rows.append([name, f"{opened:,.0f}", f"{drawn(page, fragment):,.0f}"])
    publish("pages", ["milliseconds", "in a new tab", "by a link in the app"], rows, given.page)


if __name__ == "__main__":
    main()
