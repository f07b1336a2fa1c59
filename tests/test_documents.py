"""Documents become their text, or an error that names the cause; and a text becomes its arc."""

import io
import zipfile
import zlib
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import docx
import pypdf
import pytest
from conftest import analysed
from hypothesis import given
from hypothesis import strategies as st

import moodline
from moodline.errors import InputError
from moodline.sources import documents
from moodline.sources.documents import document_text
from moodline.sources.source import Source
from moodline.summaries.arc import MOST_PARTS, arc

PICTURE = b"BI /W 1 /H 1 /CS /G /BPC 8 ID x EI"


def text_of(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return document_text(Source(Path(name), name))


def lines(*texts):
    return b"BT /F 11 Tf 14 TL 40 700 Td %s ET" % " ".join(f"({t}) Tj T*" for t in texts).encode()


def pdf(*pages, password=None):
    """A PDF with these drawing instructions, a page each."""
    names, writer = pypdf.generic.NameObject, pypdf.PdfWriter()
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for drawing in pages:
        page, stream = writer.add_blank_page(595, 842), pypdf.generic.StreamObject()
        page[names("/Resources")] = pypdf.generic.read_object(io.BytesIO(font), None)
        stream.set_data(zlib.compress(drawing, 1))
        stream[names("/Filter")] = names("/FlateDecode")
        page[names("/Contents")] = writer._add_object(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    return writer.write(io.BytesIO())[1].getvalue()


def zipped(name, content):
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as packed:
        packed.writestr(name, content)
    return file.getvalue()


def word(body):
    return zipped("word/document.xml", f'<w:document xmlns:w="w" xmlns:mc="mc">{body}</w:document>')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text_in_usual_encodings(encoding):
    text = "The café was lovely.\r\nI’m so happy."
    assert text_of("note.TXT", text.encode(encoding)) == text


def test_markdown_keeps_prose_only():
    markdown = (
        "# My *day*\n\nI was **not**\nhappy at [the zoo](https://example.org/sad) &amp; `left`."
        "\n\n"
        "```\nraise Terrible()\n```\n\n- one\n- two\n\n<p>Still <b>here</b></p>\n\n"
        "|a|b|\n|-|-|\n|c|d|"
    )
    paragraphs = [
        "My day",
        "I was not happy at the zoo & left.",
        "one",
        "two",
        "Still here",
        *"abcd",
    ]
    assert text_of("day.md", markdown).split("\n\n") == paragraphs


def test_word_document_with_a_table():
    document = docx.Document()
    document.add_heading("Diary")
    paragraph = document.add_paragraph("I was ")
    paragraph.add_run("thrilled\tthen").bold = True
    paragraph.paragraph_format.tab_stops.add_tab_stop(100)
    document.add_table(1, 1).cell(0, 0).text = "In a cell"
    document.save(file := io.BytesIO())
    assert text_of("diary.docx", file.getvalue()) == "Diary\n\nI was thrilled\tthen\n\nIn a cell"


def test_tracked_changes_are_accepted_and_a_text_box_is_read_once():
    body = (
        "<w:p><w:t>I am </w:t><w:del><w:delText>sad</w:delText></w:del>"
        "<w:ins><w:t>glad</w:t></w:ins>"
        "<mc:Choice><w:p><w:t>Box</w:t></w:p></mc:Choice>"
        "<mc:Fallback><w:p><w:t>Box</w:t></w:p></mc:Fallback></w:p>"
    )
    assert text_of("edited.docx", word(body)) == "I am glad\n\nBox"


def test_a_word_document_cannot_pull_in_a_file():
    Path("private").write_text("secret")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{Path("private").resolve().as_uri()}">]>'
    body = f'{entity}<w:document xmlns:w="w"><w:p><w:t>Hello &e;</w:t></w:p></w:document>'
    assert text_of("entity.docx", zipped("word/document.xml", body)) == "Hello"


def test_pdf_lines_are_joined_into_sentences():
    first = lines(
        "Diary",
        "When the results came out I was really not",
        "happy, and the whole family was dis-",
    )
    content = pdf(first, lines("appointed too.", "The end"))
    assert text_of("diary.pdf", content).split("\n") == [
        "Diary",
        "When the results came out I was really not happy, and the whole family was "
        "disappointed too.",
        "The end",
    ]


def test_a_pdf_locked_only_against_editing_is_read():
    assert text_of("locked.pdf", pdf(lines("What a joy"), password="")) == "What a joy"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", lambda: pdf(PICTURE, PICTURE, lines("3")), "looks scanned: 2 of its 3 pages"),
        ("secret.pdf", lambda: pdf(lines("Hi"), password="x"), "encrypted"),
        ("cut.pdf", lambda: pdf(lines("Hi"))[:200], "damaged"),
        ("words.pdf", lambda: b"only words", "is not a PDF"),
        ("empty.docx", lambda: b"", "is not a Word document"),
        ("cut.docx", lambda: word("<w:p/>")[:60], "damaged"),
        ("broken.docx", lambda: word("<w:p>"), "damaged"),
        ("slides.docx", lambda: zipped("ppt/presentation.xml", "<a/>"), "not a Word document"),
        ("secret.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted, or in Office's old"),
        ("cut.txt.gz", lambda: b"\x1f\x8b1", "damaged"),
        ("letter.rtf", lambda: rb"{\rtf1 Hello}", "Rich Text"),
        ("photo.txt", lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text"),
        ("bomb.docx", lambda: word(" " * 50_000_000), "50,000,000 bytes when unpacked"),
        ("bomb.pdf", lambda: pdf(b" " * 50_000_001), "50,000,000 bytes when unpacked"),
        ("long.md", lambda: "a " * 1_000_001, "2,000,000 characters of Markdown"),
    ],
)
def test_errors_name_the_cause(name, content, cause):
    with pytest.raises(InputError, match=f"^{name} .*{cause}"):
        text_of(name, content())


def test_limits_on_bytes_and_pages(monkeypatch):
    monkeypatch.setattr(documents, "MOST_PAGES", 2)
    with pytest.raises(InputError, match="limit is 2 pages"):
        text_of("long.pdf", pdf(*[lines("Hi")] * 3))
    monkeypatch.setattr(documents, "LARGEST_DOCUMENT", 10)
    with pytest.raises(InputError, match="limit is 10 bytes"):
        text_of("long.txt", "eleven long")


@given(kind=st.sampled_from(["pdf", "docx"]), at=st.floats(0, 1), noise=st.binary(max_size=8))
def test_a_corrupted_file_gives_text_or_a_clear_error(kind, at, noise):
    whole = pdf(lines("Hello")) if kind == "pdf" else word("<w:p><w:t>Hello</w:t></w:p>")
    cut = int(at * len(whole))
    with suppress(InputError):
        assert isinstance(text_of(f"fuzz.{kind}", whole[:cut] + noise + whole[cut + 4 :]), str)


def test_the_command_reads_a_pdf():
    (record,) = analysed("letter.pdf", pdf(lines("I am so happy today")), "--engine", "fast")
    assert (record["text"], record["emotion"]) == ("I am so happy today", "happiness")


def test_an_arc_follows_the_story():
    sentences = [
        "Dr. Rao was so happy\nto be home. ",
        "The train leaves at 8.30 on Monday.\n\n",
        "Then her dog died and she was heartbroken.",
    ]
    text = "".join(sentences)
    parts = arc(text, moodline.load("neural")).parts
    assert [text[part.start : part.end] for part in parts] == sentences
    assert [part.emotion for part in parts] == ["happiness", "neutral", "sadness"]
    assert parts[0].valence > 0 > parts[2].valence


@pytest.mark.parametrize("ending", [". ", "\n", " "])
def test_a_long_text_has_few_even_parts(ending):
    text = (
        f"I love this wonderful day{ending}" * 1500 + f"I am terrified of the dark{ending}" * 1500
    )
    parts = arc(text, moodline.load("fast")).parts
    assert MOST_PARTS - 2 <= len(parts) <= MOST_PARTS
    assert max(part.end - part.start for part in parts) < 2 * len(text) / MOST_PARTS
    assert (parts[10].emotion, parts[-10].emotion) == ("happiness", "fear")


@given(st.lists(st.sampled_from(["A", "glad", ".", "!", " ", "\n", "。", "😀", "x" * 600])))
def test_an_arc_leaves_nothing_out(pieces):
    text = "".join(pieces)
    parts = arc(text, moodline.load("fast")).parts
    assert all(one.end <= two.start for one, two in pairwise(parts))
    assert "".join(text[part.start : part.end] for part in parts).split() == text.split()
