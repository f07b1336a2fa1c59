"""A person at a browser, and the posts that the tests bring."""

import re
from urllib.parse import quote, urlencode

from playwright.sync_api import expect
from serving import ok

WAIT_MS = 60_000
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 740}
MARKUP = "<b>bold</b> <script>alert(1)</script> <img src=x onerror=alert(2)>"
MARKS = '.role-mark[class*="picks"] > *'


class Visitor:
    """On leaving, it checks that the page met no error, ran no user's script and stayed at home."""

    def __init__(self, page, site, *other_sites):
        self.page, self.site = page, site
        self._faults, self._excused = [], []
        allowed = (*(f"{one}/" for one in (site, *other_sites)), "data:", "blob:")
        page.set_default_timeout(WAIT_MS)
        page.on("console", lambda said: said.type == "error" and self._faults.append(said.text))
        page.on("pageerror", lambda error: self._faults.append(str(error)))
        page.on("dialog", lambda box: (self._faults.append("A script ran."), box.dismiss()))
        page.on("request", lambda one: one.url.startswith(allowed) or self._faults.append(one.url))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.close()
        assert [one for one in self._faults if not any(e in one for e in self._excused)] == []

    def excuse(self, *words):
        """A browser logs each refused request, also one that a test brings about."""
        self._excused += words

    def open(self, *path, **query):
        route = "/".join(quote(part, safe="") for part in path)
        self.page.goto(f"{self.site}/#/{route}{'?' * bool(query)}{urlencode(query)}")
        return self.settled()

    def settled(self):
        """The page, once all of it is drawn."""
        expect(self.page.locator("h1")).to_be_visible()
        expect(self.page.locator('[aria-busy="true"]')).to_have_count(0)
        return self.page

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    def fits(self):
        """Whether the page needs no scrolling sideways."""
        return self.page.locator("html").evaluate("page => page.scrollWidth <= page.clientWidth")

    def click_through(self, card, place=0):
        """Click a chart's mark, and check that as many posts open as it stands for."""
        mark = self.card(card).locator(MARKS).nth(place)
        datum = mark.evaluate("mark => mark.__data__.datum")
        mark.dispatch_event("click")
        expect(self.dialog.get_by_role("heading")).to_have_text(datum["title"])
        expect(self.dialog.locator(".total")).to_have_text(posts(datum["posts"]))
        return datum

    def close_dialog(self):
        self.page.keyboard.press("Escape")
        expect(self.page.locator("dialog")).to_have_count(0)


def posts(count):
    return f"{count:,} post{'s' * (count != 1)}"


def number_in(locator):
    return int(re.search(r"\d[\d,]*", locator.inner_text())[0].replace(",", ""))


def route(collection, ending=""):
    return f"/v1/collections/{quote(collection, safe='')}{ending}"


def add(server, collection, new, **options):
    return ok(server.client.post(route(collection, "/posts"), json={"posts": new, **options}))


def total(server, collection, **where):
    return ok(server.client.get(route(collection, "/posts"), params=where))["total"]


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}
