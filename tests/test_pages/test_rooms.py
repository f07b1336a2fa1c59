import re

import pytest
from playwright.sync_api import expect
from services import said
from serving import ok

from .browsing import MARKUP, PHONE, total

SMILE = """<emotionml version="1.0" xmlns="http://www.w3.org/2009/10/emotionml"
    category-set="http://www.w3.org/TR/emotion-voc/xml#big6">
  <emotion expressed-through="face"><category name="surprise"/></emotion>
</emotionml>"""


@pytest.fixture
def room(server, request):
    return ok(server.client.post("/v1/rooms", json={"title": request.node.name, "seconds": 600}))


def say(server, room, participant, text):
    message = {"text": text, "participant": participant}
    ok(server.client.post(f"/v1/rooms/{room['id']}/messages", json=message))


def send(guest, text):
    guest.field("Your message").fill(text)
    guest.page.keyboard.press("Enter")


def test_a_presenter_a_participant_and_the_bare_view(app, stranger):
    page = app.open("rooms")
    app.field("Title").fill(MARKUP)
    app.field("Average over").select_option("300")
    app.button("Open the room").click()
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuetext", re.compile("No voices"))
    expect(page.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)

    guest, viewer = stranger(viewport=PHONE), stranger(viewport=PHONE)
    guest.page.goto(app.field("Link to join").input_value())
    viewer.page.goto(page.get_by_role("link", name="Bare view").get_attribute("href"))
    expect(guest.page.locator("h1")).to_have_text(MARKUP)
    send(guest, f"I am furious {MARKUP}")
    expect(guest.page.locator(".tag")).to_contain_text("Anger")
    # Someone who reloads and writes again is still one voice.
    guest.page.reload()
    send(guest, "I hate this so much")
    expect(app.card("Messages").locator("li")).to_contain_text(["I hate this", MARKUP])
    for watcher in (page, viewer.page):
        expect(watcher.locator(".face.leading")).to_contain_text("Anger")
        expect(watcher.get_by_role("meter")).to_have_attribute("aria-valuenow", re.compile("^-"))
        expect(watcher.get_by_text("1 voice in the last 5 minutes")).to_be_visible()
    expect(viewer.page.locator("main")).not_to_contain_text("furious")
    page.set_viewport_size(PHONE)
    assert app.fits() and guest.fits() and viewer.fits()

    for one in (app, guest, viewer):
        one.excuse("404")
    app.button("End the room").click()
    app.dialog.get_by_role("button", name="End the room").click()
    send(guest, "Hello?")
    for one in (guest, viewer):
        expect(one.page.locator("h1")).to_have_text("This room is not open")


def test_a_channel_and_emotionml_feed_a_room(app, server, networks, room):
    page = app.open("rooms", room["id"])
    app.field("Channel or hashtag").fill("stage")
    app.button("Follow").click()
    expect(app.button("Stop")).to_be_visible()
    networks.twitch.send(said("2", "I am so happy", channel="#stage"))
    say(server, room, "ann", "I am so sad")
    with server.stranger(app.field("Key").input_value()) as sensor:
        ok(sensor.post(app.field("Address").input_value(), content=SMILE))
    expect(app.card("The room now")).to_contain_text("3 voices in the last 10 minutes, 1 by face")
    page.get_by_role("button", name="Happiness").click()
    expect(app.card("Messages").locator("li")).to_have_text([re.compile("I am so happy")])
    app.button("Stop").click()
    expect(app.card("Other sources")).to_contain_text("stopped")


def test_a_participants_messages_wait_out_a_dropped_connection(stranger, server, room):
    guest = stranger()
    guest.excuse("ERR_INTERNET_DISCONNECTED", "ERR_FAILED")
    guest.page.goto(room["join_url"])
    expect(guest.field("Your message")).to_be_focused()
    guest.page.context.set_offline(True)
    for text in ("I am so sad", "I am so happy"):
        send(guest, text)
    expect(guest.page.get_by_role("status")).to_contain_text("No connection")

    # The first then arrives, but its answer is lost.
    guest.page.route("**/messages", lambda sent: (sent.fetch(), sent.abort()), times=1)
    guest.page.context.set_offline(False)
    expect(guest.page.locator("li").first).to_contain_text("Happiness")
    assert total(server, room["collection"]) == 2


def test_the_bare_view_recovers_when_its_stream_is_refused(stranger, server, room):
    viewer = stranger()
    viewer.excuse("502")
    viewer.page.route("**/events", lambda asked: asked.fulfill(status=502), times=1)
    say(server, room, "ann", "I am terrified")
    viewer.page.goto(f"{room['overlay_url']}&clear")
    expect(viewer.page.locator(".face.leading")).to_contain_text("Fear")
    expect(viewer.page.get_by_role("status")).to_have_text("Live")
    expect(viewer.page.locator("html")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
