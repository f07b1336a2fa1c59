import csv
import gzip
import io
import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import analysed, invoke, records
from hypothesis import given
from hypothesis import strategies as st

from moodline import InputError
from moodline.sources.files import read_table
from moodline.sources.source import Source

CLEAN = 'id,text\n007,"Café, what a delight"\n008,I am terrified\n'
ROWS = [("007", "Café, what a delight", "happiness"), ("008", "I am terrified", "fear")]
OBJECTS = [{"id": number, "text": text} for number, text, _ in ROWS]


def brief(found):
    return [(*list(record.values())[:2], record["emotion"]) for record in found]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(table):
    file = io.BytesIO()
    pq.write_table(table, file)
    return file.getvalue()


SAME_POSTS = {
    "plain.csv": CLEAN,
    "UPPER.CSV": CLEAN.replace("id,text", "ID, Tweet Text "),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "unicode.csv": CLEAN.encode("utf-16"),
    "semicolons.csv": "sep=;\nid;text\n007;Café, what a delight\n008;I am terrified",
    "title.csv": "Feedback\nExported on Monday, at noon\n\nid,text,stars\n" + CLEAN[8:],
    "padded-title.csv": "Comments,\n,\n" + CLEAN,
    "empty-rows.csv": "\n" + CLEAN.replace("\n", "\n\n,\n"),
    "index.csv": CLEAN.replace("id,", ","),
    "tabs.tsv": "id\ttext\n007\tCafé, what a delight\n008\tI am terrified\n",
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "no-suffix": CLEAN,
    "array.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"data": OBJECTS, "meta": {}}),
    "lines.jsonl": "\n\n".join(map(json.dumps, OBJECTS)),
    "lines.json.gz": gzip.compress("\n".join(map(json.dumps, OBJECTS)).encode()),
    "table.parquet": parquet(pa.Table.from_pylist(OBJECTS)),
    "book.xlsx": workbook(
        notes=[["by", "Ann"]], posts=[["Export"], [], ["id", "text"], ROWS[0][:2], [], ROWS[1][:2]]
    ),
}


@pytest.mark.parametrize("name", SAME_POSTS)
def test_a_file_as_people_save_it(name):
    assert brief(analysed(name, SAME_POSTS[name])) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "id,text\n1,\n2,NA\n3\n", ["", "NA", ""]),
        ("a.csv", 'text\nwell, well\n\n""\nbye\n\n', ["well, well", "", "", "bye"]),
        ("a.csv", "text\nwell, well\nyes, yes\n", ["well, well", "yes, yes"]),
        (
            "a.tsv",
            'id\ttext\n1\t"Open quote\n2\t"Hi" I said\n3\t"a\tb"\n',
            ['"Open quote', '"Hi" I said', "a\tb"],
        ),
        ("a.txt", "one\n\ntwo\u2028three\n", ["one", "", "two\u2028three"]),
        ("a.md", "one\n\ntwo\n", ["one\n\ntwo\n"]),
        ("a.json", '["one", null, {"text": NaN}, {"text": 5}]', ["one", None, None, 5]),
        (
            "a.jsonl",
            '{"id": 1}\n{"text": "cut \\ud83d"}\n"\\ud83d\\ude00"',
            [None, "cut \ufffd", "😀"],
        ),
        ("a.csv", "id,text\n", []),
        ("a.json", "[]", []),
    ],
)
def test_every_row_is_kept(name, content, texts):
    assert [record.get("text") for record in analysed(name, content)] == texts


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.csv",
            'id,text\n1,"two\nlines"\n2,one,too many\n',
            "line 4: 3 cells under a header of 2",
        ),
        ("a.csv", 'id,text\n1,fine\n2,"never closed\n3,x\n', "line 3: broken quoting"),
        ("a.csv", "id,words\n1,hi\n", "Its columns are: 'id', 'words'. Choose one with --column"),
        ("a.csv", "comment,review\na,b\n", "could have its text in 'comment' or 'review'"),
        ("a.csv", "I am sad\nSo am I\n", "no header row"),
        ("a.csv", "", "is empty"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n{"text": "c"}\n', "line 2: not valid JSON"),
        ("a.json", '[\n{"text": "a"},\n7]', "line 3: a record must be an object"),
        ("a.json", '[{"text": "a"}', "not valid JSON"),
        ("a.jsonl", '{"text": ["a"]}', "line 1: 'text' is a list"),
        ("a.jsonl", '{"text": "a", "b": ' + "[" * 200 + "]" * 200 + "}", "100 levels"),
        ("a.json", "[" * 100_000, "100 levels"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-9], "damaged gzip"),
        ("a.parquet", CLEAN, "cannot be read as Parquet"),
        (
            "a.parquet",
            parquet(pa.table({"text": ["a"], "day": pa.array([2**30], pa.date32())})),
            "cannot be read as Parquet",
        ),
        ("a.xlsx", CLEAN, "cannot be read as a workbook"),
        ("a.xlsx", workbook(may=[["text"], ["a"]], june=[["text"], ["b"]]), "--sheet"),
        ("a.rtf", CLEAN, "--input-format"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_bad_input_names_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        analysed(name, content)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("café", "cp1252"),
        ("£5 ……………", "cp1252"),
        ("Я так рада тебя видеть сегодня", "cp1251"),
        ("أنا سعيد جدا بهذا الخبر اليوم", "cp1256"),
        ("我今天真的很高兴见到你", "gbk"),
        ("今日はとても嬉しいです", "cp932"),
    ],
)
def test_excels_encodings_are_recognised(text, encoding):
    content = f"id,text\n1,{text}\n".encode(encoding)
    assert analysed("a.csv", content, "--engine", "fast")[0]["text"] == text


def test_a_stated_encoding_is_used_and_checked():
    content = "text\nfine\nпривет\n".encode("cp1251")
    assert analysed("a.csv", content, "--encoding", "cp1251")[1]["text"] == "привет"
    with pytest.raises(InputError, match="line 3: this is not utf-8"):
        analysed("a.csv", content, "--encoding", "utf-8")


def test_a_damaged_byte_does_not_garble_the_rest():
    with pytest.raises(InputError, match="line 3: this is not utf-8"):
        analysed("a.csv", "text\ncafé\n".encode() + b"cut \xf0\x9f\n")


def test_an_emoji_after_a_megabyte_of_ascii():
    content = "text\n" + ("plain " * 99 + "\n") * 2000 + "😀\n"
    assert analysed("a.csv", content, "--engine", "fast")[-1]["text"] == "😀"


def test_options_name_the_column_and_the_sheet():
    book = workbook(
        may=[["words"], ["a"]], june=[["id", "words", "at"], [12, "b", datetime(2026, 6, 1, 9)]]
    )
    (record,) = analysed("a.xlsx", book, "--sheet", "june", "--column", "Words")
    assert json.dumps(list(record.values())[:3]) == '[12, "b", "2026-06-01T09:00:00"]'


def test_repeated_and_clashing_names_lose_no_column():
    (record,) = analysed("a.csv", "a,a,text,emotion\n1,2,I am terrified,mine\n")
    kept = {"a": "1", "a_2": "2", "emotion": "mine", "moodline_emotion": "fear"}
    assert kept.items() <= record.items()


def test_a_json_array_longer_than_one_read():
    texts = [f"post {number} " + "é" * 500 for number in range(1500)]
    Path("a.json").write_text(json.dumps([{"text": text} for text in texts]))
    assert [
        one["text"] for one in records(invoke("analyze", "-f", "a.json", "-e", "fast"))
    ] == texts


@given(
    texts=st.lists(st.text("ab ,;\t|\"'\n\r", max_size=12), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t|"),
)
def test_any_written_table_reads_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    (batch,) = read_table(Source(path, "any.csv")).batches
    assert [record["text"] for record in batch.records] == texts


@pytest.mark.parametrize(
    "name",
    ["unicode.csv", "tabs.tsv", "packed.csv.gz", "wrapped.json", "table.parquet", "book.xlsx"],
)
@given(at=st.floats(0, 1), noise=st.binary(min_size=1, max_size=3))
def test_a_damaged_table_gives_rows_or_a_message(name, at, noise):
    whole = SAME_POSTS[name]
    whole = whole.encode() if isinstance(whole, str) else whole
    cut = int(at * len(whole))
    Path(name).write_bytes(whole[:cut] + noise + whole[cut + len(noise) :])
    with suppress(InputError):
        table = read_table(Source(Path(name), name))
        assert sum(len(batch.records) for batch in table.batches) <= table.length


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["a" * 30_000])
    book.save("a.xlsx")
    monkeypatch.setattr("moodline.sources.workbook.LARGEST_UNPACKED", 25_000)
    with pytest.raises(InputError, match="the limit is 25,000"):
        invoke("analyze", "--file", "a.xlsx")


def test_quotes_that_never_close_in_a_tsv_are_read_in_linear_time(monkeypatch):
    """Each line closes the quote before it and opens another."""
    reader, parsed = csv.reader, []

    def counting(lines, **options):
        return reader((parsed.append(line) or line for line in lines), **options)

    monkeypatch.setattr(csv, "reader", counting)
    Path("a.tsv").write_text("id\ttext\n" + '7"\t"so\n' * 500)
    table = read_table(Source(Path("a.tsv"), "a.tsv"))
    rows = [
        row for batch in table.batches for row in zip(batch.numbers, batch.records, strict=True)
    ]
    assert rows == [(line, {"id": '7"', "text": '"so'}) for line in range(2, 502)]
    assert len(parsed) < 20 * 500
