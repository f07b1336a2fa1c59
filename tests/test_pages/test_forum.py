import csv
import re

from playwright.sync_api import expect
from serving import ok

from .browsing import MARKUP, PHONE, add, route


def test_suggestions_are_kept_or_changed_and_only_changes_are_training_data(app):
    app.page.set_viewport_size(PHONE)
    page = app.open("new", **{"from": "forum"})
    app.field("Name").fill("class")
    app.button("Start the forum").click()
    expect(page.get_by_text("Write the first post.")).to_be_visible()

    app.field("Your post").fill(f"I am terrified of the exam {MARKUP}")
    expect(page.get_by_role("radio", name="Fear")).to_be_checked()
    app.button("Post").click()
    expect(page.locator(".post")).to_contain_text([MARKUP])
    expect(app.field("Your post")).to_be_empty()

    app.field("Your post").fill("I am so happy")
    expect(page.get_by_role("radio", name="Happiness")).to_be_checked()
    page.get_by_role("radio", name="Surprise").check()
    with page.expect_response("**/suggest"):
        app.field("Your post").fill("I am so happy that I passed")
    app.button("Post").click()
    expect(page.locator(".post .tag")).to_contain_text(["Surprise", "Fear"])

    page.get_by_role("group", name="Show only").get_by_role("button", name="Fear").click()
    expect(page.locator(".post")).to_have_count(1)
    page.get_by_role("link", name="Review").click()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Export 1 correction").click()
    with saved.value.path().open(encoding="utf-8-sig") as exported:
        rows = [(row["text"], row["label"]) for row in csv.DictReader(exported)]
    assert rows == [("I am so happy that I passed", "surprise")]


def test_a_post_that_is_not_taken_stays_in_its_box(app):
    page, draft = app.open("c", "Statistics course"), "Estoy harta de esperar las notas del examen"
    app.field("Your post").fill(draft)
    app.button("Post").click()
    expect(page.get_by_role("alert")).to_contain_text("language")
    expect(app.field("Your post")).to_have_value(draft)


def test_the_review_queue_starts_with_the_least_sure_and_skips_none(app, server):
    words = "fine sad odd late wow no ugh yay so ok hm oh"
    texts = [f"Well, {word} then" for word in words.split()]
    stored = add(server, "unsure", [{"text": text} for text in texts])["posts"]
    page = app.open("c", "unsure", "review")
    shown = page.locator(".post .prose").all_inner_texts()
    sureties = {post["text"]: post["surety"] for post in stored}
    assert [sureties[text] for text in shown] == sorted(sureties.values())[:10]

    first, second = page.locator(".post").all()[:2]
    for post in (first, second):
        post.get_by_role("button", name="Disgust").click()
        expect(post).to_contain_text(re.compile("corrected|confirmed"))
    second.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("11 posts to review")).to_be_visible()
    app.button("Next posts").click()
    expect(page.locator(".post")).to_have_count(2)
    assert {*shown, *page.locator(".post .prose").all_inner_texts()} == set(texts)
    assert ok(server.client.get(route("unsure")))["corrections"] == 1


def test_the_component_works_in_another_sites_form(app, stranger, other_site):
    app.open("c", "Statistics course").get_by_text("Add these suggestions").click()
    snippet = app.page.locator("pre").inner_text()
    head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
    (other_site.folder / "index.html").write_text(
        f"{head}<form>{snippet}<button>Go</button></form>"
    )

    visitor = stranger(other_site.url)
    page = visitor.page
    page.goto(other_site.url)
    page.get_by_role("textbox").fill("I am furious")
    expect(page.get_by_role("radio", name="Anger")).to_be_checked()
    for key in ("Tab", "ArrowLeft", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"text=I\+am\+furious&emotion=fear$"))

    visitor.excuse("ERR_FAILED")
    page.route("**/suggest", lambda request: request.abort())
    page.get_by_role("textbox").fill("Is anybody there?")
    expect(page.get_by_role("status")).to_contain_text("You can still post")
