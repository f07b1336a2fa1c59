import csv
import gzip
import json
import os
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import invoke, records

from moodline import InputError, OutputError

LONG_ID = 1234567890123456789


def convert(rows, output, *options):
    Path("in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    invoke("analyze", "--file", "in.jsonl", "--output", output, *options)
    return READERS[output](output)


def read_sheet(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def read_delimited(path, opener=open, **dialect):
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **dialect))


READERS = {
    "out.csv": read_delimited,
    "out.tsv": lambda path: read_delimited(path, delimiter="\t"),
    "out.csv.gz": lambda path: read_delimited(path, gzip.open),
    "out.jsonl": lambda path: records(Path(path).read_text("utf-8")),
    "out.json": lambda path: json.loads(Path(path).read_bytes()),
    "out.parquet": lambda path: pq.read_table(path).to_pylist(),
    "out.xlsx": read_sheet,
}


@pytest.mark.parametrize("output", READERS)
def test_input_columns_are_kept_in_order(output):
    rows = [
        {"id": LONG_ID, "zip": "00501", "text": '@ann I am "terrified",\nhelp 😨'},
        {"id": 2, "zip": "-7", "text": None, "late": "<r><t>x</t></r>"},
    ]
    first, second = convert(rows, output, "--explain", "--fine")
    assert [str(value) for value in first.values()][:3] == list(map(str, rows[0].values()))
    assert (first["emotion"], second["zip"], second["late"]) == ("fear", "-7", "<r><t>x</t></r>")
    assert "terrified" in str(first["evidence"])
    assert not second["emotion"]


@pytest.mark.parametrize("output", READERS)
def test_no_rows_give_a_valid_empty_file(output):
    assert convert([], output) == []


@pytest.mark.parametrize(
    "text", ["=1+1", " =A1", "+A1", "-2+3", "@SUM(1,2)", "@a b+cmd|' /C x'!A0", '@a b&IMAGE("x")']
)
def test_a_formula_stays_text(text):
    assert convert([{"text": text}], "out.csv")[0]["text"] == f"'{text}"
    convert([{"text": text}], "out.xlsx")
    cell = openpyxl.load_workbook("out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == (text, "s")


@pytest.mark.parametrize(
    "text",
    [
        "@ann hi (again)",
        "@ann (really)",
        "@ann - late (again)",
        "@ann my bag(s) left",
        "-5.5",
        "+44 20 7946",
        "a=b",
        "-",
    ],
)
def test_what_cannot_be_a_formula_is_unchanged(text):
    assert convert([{"text": text}], "out.csv")[0]["text"] == text


def test_parquet_keeps_its_types():
    table = pa.table(
        {
            "at": pa.array([1_700_000_000_123_456_789], pa.timestamp("ns", "UTC")),
            "price": [Decimal("1.10")],
            "tags": [["a", "b"]],
            "ratio": pa.array([float("inf")], pa.float32()),
            "text": pa.array(["lovely"]).dictionary_encode(),
        }
    )
    pq.write_table(table, "in.parquet")
    for output in READERS:
        invoke("analyze", "--file", "in.parquet", "--output", output)
    assert pq.read_table("out.parquet").select(table.column_names) == pq.read_table("in.parquet")
    assert ".123456789" in READERS["out.jsonl"]("out.jsonl")[0]["at"]


@pytest.mark.parametrize(
    ("bad_text", "output", "error"),
    [(["a list"], "out.csv", InputError), ("long " * 7000, "out.xlsx", OutputError)],
    ids=["bad row", "cell too long"],
)
def test_a_failed_run_leaves_the_old_output(bad_text, output, error):
    Path(output).write_text("old")
    with pytest.raises(error, match="line 5001"):
        convert([{"text": "fine"}] * 5000 + [{"text": bad_text}], output)
    assert Path(output).read_text() == "old"
    assert sorted(n for n in os.listdir() if not n.endswith(".journal")) == ["in.jsonl", output]


@pytest.mark.parametrize("link", [os.link, os.symlink, None])
def test_the_input_is_never_replaced(link):
    Path("in.csv").write_text("text\nhi\n")
    if link:
        link("in.csv", "out.csv")
    with pytest.raises(OutputError, match="is the input"):
        invoke("analyze", "--file", "in.csv", "--output", "out.csv" if link else "./in.csv")
    assert Path("in.csv").read_text() == "text\nhi\n"


def test_a_private_output_stays_private():
    Path("out.csv").touch(0o600)
    convert([{"text": "hi"}], "out.csv")
    assert Path("out.csv").stat().st_mode & 0o777 == 0o600


def test_a_missing_folder_is_named():
    with pytest.raises(OutputError, match=r"Cannot write nowhere/out\.csv: No such"):
        invoke("analyze", "hi", "--output", "nowhere/out.csv")
