import pytest
from playwright.sync_api import expect

from .browsing import DESKTOP, MARKUP, PHONE, add

TABS = ["Overview", "Topics", "Compare", "Person", "Friends", "Map", "Show", "Forum", "Review"]


@pytest.fixture(scope="module")
def awkward(server):
    """Markup and unbroken lengths wherever a user's words can go."""
    name = "<img src=x onerror=alert(3)> 100% #1? " + "w" * 50
    new = [
        {"text": f"I am so {feeling} {MARKUP} {'x' * 200}", "time": f"2026-03-{day:02}T10:00Z"}
        | {"author": f"{MARKUP}{'a' * 60}", "place": MARKUP, "latitude": 19.0, "longitude": 73.0}
        | {"fields": {f"{MARKUP}=": f"{feeling} {MARKUP}"}}
        for day in range(1, 21)
        for feeling in ("happy", "angry")
    ]
    add(server, name, new)
    return name


@pytest.mark.parametrize(("screen", "theme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_every_view_fits_and_shows_markup_as_text(app, awkward, screen, theme):
    app.page.set_viewport_size(screen)
    app.page.emulate_media(color_scheme=theme)
    page = app.open()
    assert app.fits()
    page.get_by_role("link", name=awkward).click()
    for tab in TABS:
        page.get_by_role("navigation", name="Views").get_by_role("link", name=tab).click()
        expect(page).to_have_title(f"{tab} · {awkward} · moodline")
        app.settled()
        assert app.fits(), tab
        expect(page.get_by_role("alert")).to_have_count(0)
        expect(page.locator("main img, main script")).to_have_count(0)
        if tab in ("Overview", "Friends", "Map", "Show", "Forum", "Review"):
            expect(page.locator("main")).to_contain_text(MARKUP)
    for path in ("text", "new", "rooms"):
        app.open(path)
        assert app.fits(), path


def test_a_column_with_markup_and_an_equals_sign_compares(app, awkward):
    app.open("c", awkward, "compare", by=f"fields.{MARKUP}=")
    assert app.click_through("Side by side")["posts"] == 20


def test_home_marks_invented_posts_and_leads_to_each_application(app):
    page = app.open()
    expect(page.get_by_role("link", name="Metro launch")).to_contain_text("Invented")
    for name, title in [
        ("One person", "Person · Asha's year"),
        ("A show or event", "Show · Cup final"),
        ("Live audience", "Live rooms"),
    ]:
        page.get_by_role("link", name=name).click()
        expect(page).to_have_title(f"{title} · moodline")
        page.go_back()


def test_the_printed_link_signs_in_and_leaves_no_token_in_the_address(stranger, server):
    visitor = stranger()
    visitor.page.goto(f"{server.url}/#token={server.token}")
    expect(visitor.page.get_by_role("link", name="Metro launch")).to_be_visible()
    assert visitor.page.url == f"{server.url}/#/"


def test_a_stranger_signs_in_and_lands_on_the_bookmark(stranger, server):
    visitor = stranger()
    visitor.excuse("401")
    page = visitor.open("c", "Asha's friends", "friends")
    visitor.field("Token").fill("a guess")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not this server's token")
    visitor.field("Token").fill(server.token)
    visitor.button("Sign in").click()
    expect(page.get_by_role("heading", name="9 accounts")).to_be_visible()


def test_the_theme_follows_the_system_until_it_is_switched(stranger):
    visitor = stranger(color_scheme="dark")
    page = visitor.open()
    root, dark, light = page.locator("html"), "rgb(18, 19, 22)", "rgb(246, 246, 244)"
    expect(root).to_have_css("background-color", dark)
    visitor.button("Switch between light and dark").click()
    page.reload()
    expect(root).to_have_css("background-color", light)


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        (["nowhere"], "No such page"),
        (["c", "absent"], "No such collection"),
        (["rooms", "absent"], "This room is not open"),
    ],
)
def test_a_wrong_address_offers_a_way_back(app, path, heading):
    app.excuse("404")
    page = app.open(*path)
    expect(page.locator("h1")).to_have_text(heading)
    expect(page.get_by_role("link", name="See what there is")).to_be_visible()


def test_a_failed_request_can_be_tried_again(app):
    app.excuse("ERR_FAILED")
    app.page.route("**/friends?*", lambda request: request.abort(), times=1)
    page = app.open("c", "Asha's friends")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    app.button("Try again").click()
    expect(page.get_by_role("heading", name="9 accounts")).to_be_visible()


def test_a_page_loads_only_its_own_scripts_and_says_when_one_fails(stranger, server):
    visitor, asked = stranger(), []
    visitor.excuse("ERR_FAILED")
    visitor.page.on("request", lambda one: asked.append(one.url.rpartition("/")[2]))
    visitor.page.route("**/rooms.js", lambda request: request.abort(), times=1)
    visitor.page.goto(f"{server.url}/#token={server.token}")
    page = visitor.settled()
    assert {"home.js", "rooms.js", "frame.js", "vega.js"} & set(asked) == {"home.js"}
    page.get_by_role("link", name="Live rooms").click()
    expect(page.get_by_role("alert")).to_contain_text("did not load")
    visitor.button("Try again").click()
    expect(page.locator("h1")).to_have_text("Live rooms")


def test_a_mistyped_filter_is_named_and_can_be_lifted(app):
    app.excuse("422")
    page = app.open("c", "Metro launch", "compare", since="soon", zone="Mars/Base", weekday="1")
    expect(page.get_by_role("alert")).to_contain_text("since")
    app.button("Remove the filter From soon").click()
    expect(app.card("Differences")).to_be_visible()


@pytest.mark.parametrize(
    ("typed", "zone", "instant"),
    [
        ("2026-01-05T00:00", "Asia/Kolkata", "2026-01-04T18:30:00Z"),
        ("2026-03-08T03:30", "America/New_York", "2026-03-08T07:30:00Z"),
        ("2026-03-08T01:30", "America/New_York", "2026-03-08T06:30:00Z"),
        ("2026-10-04T03:00", "Australia/Sydney", "2026-10-03T16:00:00Z"),
    ],
)
def test_typed_times_are_read_in_their_zone(app, server, typed, zone, instant):
    app.page.goto(f"{server.url}/join.html")
    script = """async ([typed, zone]) => {
        const module = new URL("lib/time.js", document.scripts[0].src);
        const { fromInput, toInput } = await import(module);
        return [fromInput(typed, zone), toInput(fromInput(typed, zone), zone)];
    }"""
    assert app.page.evaluate(script, [typed, zone]) == [instant, typed]
