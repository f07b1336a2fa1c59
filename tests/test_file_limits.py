"""Files far past a limit are refused by name, in little memory."""

import gzip
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

PIECES = 1000
# A file's start, the piece that it then repeats, and the limit that it passes.
ENDLESS = {
    "line.csv": ("text\n", "a" * 500_000, "20,000,000 characters"),
    "row.csv": ('id,text\n1,"', "a" * 500_000 + "\n", "20,000,000 characters"),
    "text.csv": ("text\n", "a" * 11_000, "10,000,000 characters"),
    "wide.csv": ("text,", "ab," * 1000, "16,384 columns"),
    "record.json": ('{"text": "', "a" * 500_000, "20,000,000 characters"),
    "deep.json": ("", "[" * 500_000, "100 levels"),
    "tweets.js": ('window.YTD.tweets.part0 = ["', "a" * 500_000, "20,000,000 characters"),
    "chat.txt": ("10:00:00 From A to Everyone:\n", "a" * 500_000 + "\n", "10,000,000 characters"),
    "book.md": ("", "a" * 500_000, "50,000,000 bytes"),
}
PROGRAM = """
import resource, sys
from pathlib import Path
from moodline.sources.posts.files import file_feed
from moodline.sources.source import Source
held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (held + 400_000_000,) * 2)
file_feed(Source(Path(sys.argv[1]), "it", "utf-8"))
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory is Linux's")


def refusal(name):
    done = subprocess.run([sys.executable, "-c", PROGRAM, name], capture_output=True, check=False)
    kind, _, message = done.stderr.decode().splitlines()[-1].partition(": ")
    assert kind == "moodline.errors.InputError"
    return message


@pytest.mark.parametrize("name", ENDLESS)
def test_a_file_that_goes_on_and_on(name):
    start, piece, limit = ENDLESS[name]
    packed = gzip.compress(start.encode()) + gzip.compress(piece.encode()) * PIECES
    Path(f"{name}.gz").write_bytes(packed)
    assert limit in refusal(f"{name}.gz")


def test_a_sheet_with_a_cell_in_its_far_corner():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save("corner.xlsx")
    assert "max 100000000" in refusal("corner.xlsx")
