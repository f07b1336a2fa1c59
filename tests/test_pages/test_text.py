import io

import docx
from playwright.sync_api import expect
from serving import ok

from .browsing import MARKS, MARKUP, PHONE, file

STORY = f"🙂👩‍👩‍👧 𝒜 {MARKUP} I am so happy today. The bus comes at six. Now I am terrified."


def analyse(app, text):
    app.field("Text").fill(text)
    app.button("Analyse").click()
    expect(app.card("Evidence").locator(".reading-pane")).to_have_text(text)
    return app.settled()


def test_evidence_is_marked_where_the_engine_found_it(app, server):
    app.open("text")
    page = analyse(app, STORY)
    result = ok(server.client.post("/v1/analyze", json={"text": STORY, "explain": True}))
    found = {one["start"]: one["text"] for one in result["evidence"]}
    assert "terrified" in found.values()
    expect(page.locator("mark")).to_have_text([found[start] for start in sorted(found)])
    expect(page.locator(".figures")).to_contain_text(f"{result['surety']:.1f} of 6")

    app.card("Emotional arc").locator(MARKS).last.dispatch_event("click")
    expect(page.locator(".passage")).to_have_text("Now I am terrified.")
    app.card("Absolute scores").get_by_label("fear:").dispatch_event("click")
    expect(page.locator("mark")).to_have_text(["terrified"])


def test_opinions_and_engines_side_by_side_on_a_phone(app):
    app.page.set_viewport_size(PHONE)
    app.open("text")
    analyse(app, "I loved the pasta. The waiter was dreadful.")
    expect(app.card("Opinions").get_by_role("row", name="waiter")).to_contain_text("Negative")
    app.button("Compare the engines").click()
    engines = app.card("Engines side by side").get_by_role("rowheader")
    expect(engines).to_have_text(["neural", "fast", "valence"])
    assert app.fits()


def test_an_engine_with_only_sentiment_has_no_pies(app):
    app.open("text", engine="valence")
    page = analyse(app, "The room was dreadful.")
    expect(page.locator(".figures")).to_contain_text("Negative")
    expect(app.card("Relative scores")).to_have_count(0)


def test_a_language_that_the_engine_cannot_read_is_named(app):
    page = app.open("text")
    app.field("Text").fill("Estoy harta de esperar el autobús todos los días de la semana.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("This engine cannot read Spanish")).to_be_visible()


def test_documents_are_opened_or_dropped_and_a_damaged_one_is_explained(app):
    app.excuse("422")
    page = app.open("text")
    page.locator("[type=file]").set_input_files(file("torn.pdf", b"%PDF-1.7 and no more"))
    expect(page.get_by_role("alert")).to_contain_text("torn.pdf")

    letter, content = docx.Document(), io.BytesIO()
    letter.add_paragraph("I am furious about the delay.")
    letter.save(content)
    page.locator("[type=file]").set_input_files(file("letter.docx", content.getvalue()))
    expect(page.locator(".figures")).to_contain_text("Anger")
    expect(page.get_by_role("alert")).to_have_count(0)

    dropped = page.evaluate_handle("new DataTransfer()")
    dropped.evaluate("it => it.items.add(new File(['# Diary\\n\\nI am so **sad**.'], 'a.md'))")
    app.field("Text").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator(".figures")).to_contain_text("Sadness")
