"""How long each page takes to be drawn in Chromium. `benchmarks.store` fills the database."""

import argparse
import shutil
from pathlib import Path
from statistics import median
from urllib.parse import quote

from playwright.sync_api import BrowserContext, sync_playwright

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
_DRAWN = """async () => {
    while (!document.querySelector("h1") || document.querySelector('[aria-busy="true"]')) {
        if (document.querySelector('[role="alert"]')) break;
        await new Promise(requestAnimationFrame);
    }
    const failure = document.querySelector('[role="alert"], .empty');
    if (failure && !failure.closest(".ragged")) throw new Error(failure.textContent);
    await new Promise(requestAnimationFrame);
    return performance.now();
}"""


def milliseconds(context: BrowserContext, address: str) -> float:
    """From opening the address in a new tab to the frame after the last chart."""
    with context.new_page() as page:
        page.goto(address, wait_until="commit")
        taken = page.evaluate(_DRAWN)
        # What a page goes on to ask for must not slow the next one.
        page.get_by_text("Looking for entities").wait_for(state="hidden", timeout=0)
        return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", type=Path, default=Path("million.db"))
    parser.add_argument("--collection", default="million")
    parser.add_argument("--rounds", type=int, default=2, help="visits after the first")
    parser.add_argument("--page", type=Path, default=PAGE.with_name("applications.md"))
    given = parser.parse_args()
    if not given.db.exists():
        parser.error(f"{given.db} is missing: python -m benchmarks.store makes it.")
    serving = started("-m", "moodline", "serve", "--port", "0", "--db", str(given.db.resolve()))
    with serving as port, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(timezone_id="Asia/Kolkata")
        inside = f"c/{quote(given.collection, safe='')}"
        rows = []
        for name, path in {"Home": "", **{n: f"{inside}/{p}" for n, p in _PAGES.items()}}.items():
            address = f"http://127.0.0.1:{port}/#/{path}"
            first, *later = (milliseconds(context, address) for _ in range(1 + given.rounds))
            rows.append([name, f"{first:,.0f}", f"{median(later or [first]):,.0f}"])
    publish("pages", ["milliseconds", "first visit", "later visits"], rows, given.page)


if __name__ == "__main__":
    main()
