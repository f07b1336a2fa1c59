"""One person, friends, the map and a show."""

import re

from playwright.sync_api import expect

from .browsing import MARKS, add, number_in, posts, total


def test_a_persons_lasting_change_is_marked_and_opens_its_posts(app):
    page = app.open("c", "Asha's year")
    change = page.get_by_role("list", name="Lasting changes").locator("li", has_text="Sadness")
    expect(change).to_contain_text("Rose from")
    change.get_by_role("button").click()
    expect(app.dialog.locator(".total")).to_have_text(change.locator("button").inner_text())
    app.close_dialog()
    for card in ("Mood swings", "Relative scores", "Absolute scores"):
        app.click_through(card)
        app.close_dialog()


def test_a_persons_week_is_in_the_chosen_zone_and_holds_nobody_else(app, server):
    late = [{"text": "So happy", "author": "ann", "time": "2026-03-01T20:00Z"}] * 2
    add(server, "two people", [*late, late[0] | {"author": "bob"}])
    app.open("c", "two people", "person")
    app.field("Time zone").select_option("Asia/Tokyo")
    expect(app.card("By hour and weekday").get_by_label("Mondays, 05:00")).to_be_visible()
    assert app.click_through("By hour and weekday")["posts"] == 2
    app.close_dialog()
    app.field("Person").fill("bob")
    app.page.keyboard.press("Enter")
    expect(app.card("Mood swings")).to_contain_text("share of 1 post,")


def test_friends_are_judged_against_their_own_usual(app, server):
    glad, low = "I am so happy today", "I am so sad today"
    habits = {"ann": (glad, low), "bob": (low, low), "cat": (low, glad)}
    new = [
        {"text": texts[day > 21], "author": name, "time": f"2026-03-{day:02}T10:00Z"}
        for name, texts in habits.items()
        for day in range(1, 30)
    ]
    add(server, "three friends", new)
    page = app.open("c", "three friends", "friends")
    ann, bob, cat = (page.locator(".friend", has_text=name) for name in habits)
    expect(ann).to_contain_text("Lower than usual")
    expect(bob).to_contain_text("No clear change")
    expect(cat).to_contain_text("Brighter than usual")
    recent = ann.get_by_role("button", name="Recent")
    recent.click()
    expect(app.dialog.locator(".total")).to_have_text(posts(number_in(recent)))
    app.close_dialog()
    cat.get_by_role("link").click()
    expect(app.field("Person")).to_have_value("cat")


def test_the_map_shows_a_citys_distribution_and_keeps_its_view_through_time(app, server):
    page = app.open("c", "Metro launch", "map")
    mumbai = app.card("Map").get_by_label(re.compile("^Mumbai"))
    expect(mumbai).to_have_attribute("fill", "#d55e00")
    mumbai.click()
    anger = total(server, "Metro launch", place="Mumbai", emotion="anger")
    app.dialog.get_by_role("button", name=re.compile(f"^Anger .* {anger}$")).click()
    expect(app.dialog.locator(".total")).to_have_text(posts(anger))
    app.close_dialog()

    before, box = mumbai.get_attribute("transform"), mumbai.bounding_box()
    page.mouse.move(box["x"] - 60, box["y"])
    page.mouse.down()
    page.mouse.move(box["x"] - 20, box["y"] - 30)
    page.mouse.up()
    expect(mumbai).not_to_have_attribute("transform", before)
    panned = mumbai.get_attribute("transform")
    app.button("Zoom in").click()
    expect(mumbai).not_to_have_attribute("transform", panned)

    zoomed, whole = mumbai.bounding_box(), mumbai.get_attribute("aria-label")
    page.get_by_role("slider").fill("1")
    expect(page.get_by_role("slider")).not_to_have_attribute("aria-valuetext", re.compile("whole"))
    app.settled()
    expect(mumbai).not_to_have_attribute("aria-label", whole)
    assert abs(mumbai.bounding_box()["x"] - zoomed["x"]) < 5
    app.click_through("Map")


def test_a_map_with_no_places_says_where_places_come_from(app):
    expect(app.open("c", "Cup final", "map").locator("main")).to_contain_text("Only X and files")


def test_a_shows_moments_are_explained_and_a_replay_reveals_them_in_turn(app):
    page = app.open("c", "Cup final")
    moments = page.locator(".moment")
    expect(moments.locator(".tag")).to_contain_text(["Happiness", "Anger", "Fear", "Surprise"])
    penalty = moments.nth(1)
    expect(penalty.locator("blockquote")).not_to_have_count(0)
    penalty.get_by_role("button", name="posts").click()
    expect(app.dialog.locator(".total")).to_have_text(penalty.locator(".link").inner_text())
    app.close_dialog()

    page.get_by_role("slider").fill("35")
    expect(moments).to_have_count(1)
    app.button("Replay").click()
    expect(page.get_by_role("slider")).not_to_have_value("35")
    app.button("Pause").click()


def test_a_live_show_draws_posts_as_they_come(app, server):
    add(server, "on air", [{"text": "Here we go"}])
    page = app.open("c", "on air", "show")
    expect(page.get_by_text("Live", exact=True)).to_be_visible()
    add(server, "on air", [{"text": "I am terrified"}])
    expect(app.card("Posts")).to_contain_text("I am terrified")
    expect(app.card("As it happened").locator(MARKS)).to_have_count(2)
