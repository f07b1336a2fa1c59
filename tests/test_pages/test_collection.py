import csv
import re

from conftest import ROOT
from playwright.sync_api import expect
from services import said
from serving import ok

import moodline
from moodline.collecting.pipeline import collect
from moodline.sources.posts.files import file_feed
from moodline.sources.source import Source
from moodline.store import Store

from .browsing import MARKS, MARKUP, add, file, number_in, posts, route, total

METRO = "Metro launch"


def test_a_table_is_uploaded_explored_exported_and_deleted(app, server):
    rows = [f"So happy about day {day};2026-02-{day:02} 10:00;Pune" for day in range(1, 13)]
    table = "\n".join(["text;date;city", *rows, f"I am furious {MARKUP};2026-02-13 10:00;Mumbai"])
    page = app.open("new")
    page.locator("[type=file]").set_input_files(file("trip.csv", table.encode()))
    app.button("Upload and analyse").click()
    expect(page.get_by_role("status").filter(has_text="done")).to_contain_text("13 stored")
    expect(page.locator(".total")).to_have_text("13 posts")

    app.field("Emotion").select_option("anger")
    expect(page.locator(".post .prose")).to_have_text([f"I am furious {MARKUP}"])
    app.button("Export").click()
    with page.expect_download() as saved:
        app.dialog.get_by_role("link", name="CSV").click()
    with saved.value.path().open(encoding="utf-8-sig") as exported:
        assert [row["place"] for row in csv.DictReader(exported)] == ["Mumbai"]
    app.close_dialog()

    app.button("Delete").click()
    app.dialog.get_by_role("button", name="Delete").click()
    expect(page.locator("h1")).to_have_text("Collections")
    assert server.client.get(route("trip")).status_code == 404


def test_an_upload_that_cannot_go_ahead_says_why_and_keeps_the_form(app, server):
    app.excuse("422")
    page, before = app.open("new"), total(server, METRO)
    table = b"a,b\nI am glad of it all,We went home early\nIt was a sad day,They came by the bus\n"
    page.locator("[type=file]").set_input_files(file(f"{METRO}.csv", table))
    app.button("Upload and analyse").click()
    expect(page.get_by_role("alert")).to_contain_text("already a collection")
    assert total(server, METRO) == before

    app.field("Collection name").fill("two columns")
    app.button("Upload and analyse").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose one with “Text column”")
    app.field("Text column").fill("b")
    app.button("Upload and analyse").click()
    expect(page.get_by_text("We went home early")).to_be_visible()
    expect(app.card("Over time")).to_contain_text("These posts have no times")


def test_collecting_a_user_opens_on_that_person(app):
    page = app.open("new", **{"from": "network"})
    app.field("User name").fill("asha.example")
    app.field("Collection name").fill("from Bluesky")
    app.button("Start collecting").click()
    expect(app.field("Person")).to_have_value("asha.example")
    expect(app.card("Mood swings")).to_contain_text("7 posts")
    app.button("Dismiss").click()
    expect(page.get_by_text("7 stored")).to_have_count(0)


def test_x_shows_its_price_before_anything_is_fetched(app, networks):
    page = app.open("new", **{"from": "network"})
    app.field("Network").select_option("x")
    app.field("Collect").select_option("cities")
    for city in page.get_by_role("checkbox").all()[1:]:
        city.evaluate("box => box.click()")
    app.field("Collection name").fill("from X")
    app.button("See the price").click()
    expect(page.get_by_role("status")).to_contain_text("$")
    assert networks.x.requests == []
    app.button("Start collecting").click()
    expect(app.card("Map").locator(MARKS)).to_have_count(1)


def test_a_live_channel_fills_a_show_until_it_is_stopped(app, networks):
    page = app.open("new", **{"from": "network"})
    app.field("Network").select_option("twitch")
    app.field("Channel, hashtag or words").fill("chan")
    app.field("Collection name").fill("from Twitch")
    app.button("Start collecting").click()
    expect(page.get_by_text("No posts yet")).to_be_visible()
    networks.twitch.send(said("1", "What a wonderful goal"))
    expect(app.card("Posts")).to_contain_text("What a wonderful goal")
    app.button("Stop").click()
    expect(page.get_by_role("status").filter(has_text="stopped")).to_contain_text("1 stored")


def test_filters_combine_and_survive_a_reload(app, server):
    page = app.open("c", METRO)
    app.field("Search the posts").fill("metro")
    page.keyboard.press("Enter")
    app.button("Filters").click()
    app.field("Place").fill("Mumbai")
    app.field("Column").select_option("line")
    app.field("Its value").fill("Blue line")
    app.button("Apply").click()
    expected = total(server, METRO, search="metro", place="Mumbai", field="line=Blue line")
    expect(page.locator(".total")).to_have_text(posts(expected))
    page.reload()
    expect(page.locator(".total")).to_have_text(posts(expected))
    app.settled()
    app.click_through("Distribution")
    app.close_dialog()

    app.field("Search the posts").fill("zebra")
    page.keyboard.press("Enter")
    app.button("Clear the filters").click()
    expect(page.locator(".total")).to_have_text(posts(total(server, METRO)))
    first = page.locator(".post").first.inner_text()
    app.button("Next").click()
    expect(page.get_by_text("11–20 of")).to_be_visible()
    expect(page.locator(".post").first).not_to_have_text(first, use_inner_text=True)


def test_a_bucket_at_the_edge_of_a_period_opens_only_the_posts_inside_it(app, server):
    first = ok(server.client.get(route(METRO)))["first"]
    app.open("c", METRO, step="week", since=f"{first[:10]}T15:00:00Z", zone="Asia/Kolkata")
    app.click_through("Over time")


def test_a_chart_opens_its_posts_by_keyboard_and_the_address_keeps_them(app):
    page = app.open("c", METRO)
    address = page.url
    app.card("Distribution").get_by_role("group").first.focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(app.dialog.locator(".tag")).to_have_text([re.compile("Sadness")] * 20)
    app.close_dialog()
    assert page.url == address
    expect(app.card("Distribution").locator(MARKS).nth(1)).to_be_focused()

    page.go_forward()
    page.reload()
    app.button("Filter to these").click()
    expect(app.button("Remove the filter Emotion: sadness")).to_be_visible()


def test_a_topic_opens_the_posts_that_use_it(app):
    page = app.open("c", "Asha's friends", "topics")
    term = app.card("Sadness").locator(".term").first
    word, count = term.locator("bdi").inner_text(), number_in(term.locator(".muted"))
    term.click()
    expect(app.dialog.locator(".total")).to_have_text(posts(count))
    expect(app.dialog.locator(".post").first).to_contain_text(word, ignore_case=True)
    expect(page.get_by_text("Entities", exact=True).first).to_be_attached()


def test_periods_and_groups_are_compared(app, server):
    page = app.open("c", METRO, "compare")
    sizes = re.findall(r"([\d,]+) posts", app.card("Side by side").locator(".note").inner_text())
    assert sum(int(size.replace(",", "")) for size in sizes) == total(server, METRO)
    app.click_through("Side by side")
    app.close_dialog()

    app.field("Compare by").select_option("Place")
    expect(app.field("First group")).to_have_value("Mumbai")
    app.field("Second group").fill("Kolkata")
    page.get_by_role("button", name="Compare").click()
    expect(app.card("Differences")).to_contain_text("Kolkata")
    expect(app.card("Differences").get_by_role("row", name="Anger")).to_contain_text("* −")
    app.settled()
    app.click_through("The largest groups", 3)


def test_an_engine_with_only_sentiment_fills_every_view(app, server):
    new = [
        {"text": text, "author": "ann", "place": "Pune", "time": f"2026-03-{day:02}T10:00Z"}
        for day in range(1, 11)
        for text in ("The food was good", "The room was awful")
    ]
    add(server, "stars", new, engine="valence")
    page = app.open("c", "stars")
    expect(app.field("Sentiment").get_by_role("option")).to_have_count(4)
    assert app.click_through("Over time")["filter"]["sentiment"] == "negative"
    app.close_dialog()
    for tab in ("Topics", "Compare", "Person", "Friends", "Map", "Show"):
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page).to_have_title(re.compile(tab))
        expect(app.settled().locator("main")).not_to_contain_text(re.compile("happiness", re.I))
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_models_own_labels_keep_one_colour_in_charts_and_posts(app, database):
    model = moodline.train(ROOT / "examples" / "lessons.csv", output="model")
    with Store(database) as store:
        feed = file_feed(Source(ROOT / "examples" / "lessons.csv", "lessons.csv"))
        collect(feed, store.create("lessons"), moodline.load(model))
    page = app.open("c", "lessons", "person", emotion="engaged")
    slices = app.card("Relative scores").locator(MARKS)
    expect(slices).to_have_count(1)
    app.click_through("Relative scores")
    tag = app.dialog.locator(".tag").first
    expect(tag).to_contain_text("Engaged")
    expect(tag).to_have_css("--colour", slices.get_attribute("fill"))
    app.dialog.get_by_role("button", name="Change").first.click()
    expect(page.get_by_role("group", name="The right emotion")).to_contain_text("Bored")
