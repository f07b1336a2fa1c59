"""The text of a document: plain, Markdown, Word or PDF."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import PurePath

from moodline.engines.engine import LONGEST_TEXT
from moodline.errors import InputError, MoodlineError
from moodline.sources.source import BYTE_ORDER_MARK, Source, check

LARGEST_DOCUMENT = 50_000_000
LARGEST_UNPACKED = 50_000_000
LONGEST_MARKDOWN = 2_000_000
MOST_PAGES = 2_000

_OLD_OR_LOCKED_OFFICE = b"\xd0\xcf\x11\xe0"
_BINARY_KINDS = {".pdf": "PDF", ".docx": "Word document"}
_WORD_SPACES = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BROKEN_WORD = re.compile(r"[^\W\d_][-\u00ad]")
_FULL_LINE = 0.75

# pypdf logs every flaw that it works round.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def document_text(source: Source, keep_markdown: bool = False) -> str:
    """What a reader would read, without layout. Its first bytes say what kind of file it is."""
    with source.open() as file, _parsing(source.name, "document"):
        content = file.read(LARGEST_DOCUMENT + 1)
    _refuse_past(LARGEST_DOCUMENT, len(content), "bytes", source.name)
    suffix = PurePath(source.name.lower().removesuffix(".gz")).suffix
    if content.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in content[:1024]):
        text = _pdf_text(content, source.name)
    elif content.startswith(b"PK\x03\x04"):
        text = _word_text(content, source.name)
    elif content.startswith(_OLD_OR_LOCKED_OFFICE):
        raise InputError(
            f"{source.name} is encrypted, or in Office's old format. "
            "Save it as .docx, without a password."
        )
    elif content.startswith(b"{\\rtf"):
        raise InputError(f"{source.name} is Rich Text. Save it as .docx or plain text.")
    elif suffix in _BINARY_KINDS:
        raise InputError(f"{source.name} is damaged, or is not a {_BINARY_KINDS[suffix]}.")
    else:
        text = _plain_text(source)
        if suffix in (".md", ".markdown") and not keep_markdown:
            text = _markdown_text(text, source.name)
    _refuse_past(LONGEST_TEXT, len(text), "characters", source.name)
    return text


def _refuse_past(limit: int, size: int, unit: str, name: str) -> None:
    if size > limit:
        raise InputError(f"{name} is too large: the limit is {limit:,} {unit}.")


@contextmanager
def _parsing(name: str, kind: str) -> Iterator[None]:
    """Parsers raise errors of every type on a damaged file."""
    try:
        yield
    except MoodlineError:
        raise
    except Exception as error:
        raise InputError(f"{name} is damaged, or is not a {kind}: {error!s:.200}") from None


def _plain_text(source: Source) -> str:
    with source.open_text() as file:
        text = file.read(LONGEST_TEXT + 2).removeprefix(BYTE_ORDER_MARK)
    if "\0" in text:
        raise InputError(f"{source.name} is not a text, Markdown, Word or PDF document.")
    check(text, source.name, 1, source.encoding)
    return text


def _markdown_text(markdown: str, name: str) -> str:
    """Headings, paragraphs, list items and cells. Code blocks and addresses are not prose."""
    from markdown_it import MarkdownIt

    _refuse_past(LONGEST_MARKDOWN, len(markdown), "characters of Markdown", name)
    spaces = {"softbreak": " ", "hardbreak": "\n"}
    paragraphs = []
    for block in MarkdownIt().enable("table").parse(markdown):
        if block.type == "html_block":
            paragraphs.append(re.sub(r"<[^<>]*>", "", block.content))
        parts = [
            part.content if part.type in ("text", "code_inline") else spaces.get(part.type, "")
            for part in block.children or ()
        ]
        paragraphs.append("".join(parts))
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))


def _word_text(content: bytes, name: str) -> str:
    """The body with its tables and text boxes, as if tracked changes were accepted."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False)
    with _parsing(name, "Word document"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        bodies = [n for n in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", n)]
        if not bodies:
            raise InputError(f"{name} is not a Word document. Save it as .docx, PDF or text.")
        with archive.open(bodies[0]) as packed:
            body = packed.read(LARGEST_UNPACKED + 1)
        _refuse_past(LARGEST_UNPACKED, len(body), "bytes when unpacked", name)
        root = etree.fromstring(body, parser)
    # A fallback repeats a text box, and a paragraph's properties hold tab stops.
    etree.strip_elements(root, "{*}Fallback", "{*}moveFrom", "{*}del", "{*}pPr", with_tail=False)
    spaces = _WORD_SPACES | {"p": "\n\n"}
    parts = [
        spaces.get(element.tag.rpartition("}")[2], element.text or "")
        for element in root.iter(*(f"{{*}}{tag}" for tag in ("t", *spaces)))
    ]
    return re.sub(r"\n{3,}", "\n\n", "".join(parts)).strip()


def _pdf_text(content: bytes, name: str) -> str:
    import pypdf

    with _parsing(name, "PDF"):
        reader = pypdf.PdfReader(io.BytesIO(content))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{name} is encrypted. Save a copy without the password.")
        _refuse_past(MOST_PAGES, len(reader.pages), "pages", name)
        unpacked = 0
        for page in reader.pages:
            try:
                drawing = page.get_contents()
                unpacked += 0 if drawing is None else len(drawing.get_data())
            except pypdf.errors.LimitReachedError:
                unpacked += LARGEST_UNPACKED + 1
            _refuse_past(LARGEST_UNPACKED, unpacked, "bytes when unpacked", name)
        texts = [page.extract_text().strip() for page in reader.pages]
        pictures = sum(
            bool(page.images) for page, text in zip(reader.pages, texts, strict=True) if not text
        )
    if 2 * pictures > len(texts):
        raise InputError(
            f"{name} looks scanned: {pictures:,} of its {len(texts):,} pages are pictures with "
            "no text. Put it through OCR first, for instance with OCRmyPDF."
        )
    text = _unwrapped("\n".join(texts).strip())
    # A font's own table may map a glyph to half of a surrogate pair.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unwrapped(text: str) -> str:
    """A PDF ends every line, and a sentence cut in two can lose its "not"."""
    lines = [line.strip() for line in text.split("\n")]
    full = _FULL_LINE * sorted(map(len, lines))[len(lines) * 9 // 10]
    parts = []
    for line, following in pairwise([*lines, ""]):
        goes_on = following[:1].islower()
        if goes_on and _BROKEN_WORD.fullmatch(line[-2:]):
            parts.append(line[:-1])
        else:
            parts.append(line + (" " if goes_on or len(line) >= full else "\n"))
    return "".join(parts).strip()
