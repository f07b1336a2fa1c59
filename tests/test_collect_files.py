# ruff: noqa: F811
import gzip
import json
import zipfile
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path
from threading import Event

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from conftest import ROOT, invoke, run
from hypothesis import given
from hypothesis import strategies as st
from services import (
    collection,  # noqa: F401
    gather,
    held,
    tweet,
)

from moodline.cli.collect_files import Reading, opened
from moodline.errors import InputError, StoreError
from moodline.post import Post
from moodline.sources.feed import Deleted, Edited, Feed, given_posts
from moodline.sources.posts import x_files
from moodline.sources.posts.files import FileOptions, file_feed
from moodline.sources.source import Source

TEN = datetime(2026, 1, 25, 10, tzinfo=UTC)
ZOOM = """23:59:05 From Ready to Go to Everyone:
\tGreat news
\tsecond line
23:59:30 From  Dr: Ravi  To  Asha(Direct Message):
\tthe secret
23:59:31 From Ravi to Asha (Privately) : say this to Everyone:
23:59:40 From Ravi to Everyone:
\tReacted to "Great news" with 👍
00:00:09 From Ravi to Everyone:
\tReplying to "Great news"
\t
\tNot for me
00:01:00\t From  Mei : so tired: really
"""
ARCHIVE = {
    "account.js": [{"account": {"accountId": "7", "username": "asha"}}],
    "tweets.js": [
        {"tweet": {"id_str": "1", "created_at": f"{TEN:%a %b %d %T %z %Y}", "full_text": text}}
        for text in ("RT @ravi: hello", "@bo Tea &amp; rain, the long… https://t.co/a")
    ],
    "tweets-part1.js": [{"id_str": "2", "full_text": "An old one"}],
    "note-tweet.js": [
        {"noteTweet": {"createdAt": "2026-01-25T10:00:00.400Z", "core": {"text": text}}}
        for text in ("Another of the thread", "Tea & rain, the long story")
    ],
    "direct-messages.js": [{"id_str": "3", "full_text": "private"}],
}
TWARC = [
    {"data": [tweet(1, "yay")], "includes": {"users": [{"id": "7", "username": "asha"}]}},
    {"meta": {"result_count": 0}},
    {"data": tweet(2, "streamed"), "matching_rules": []},
    tweet(
        3,
        "flat",
        author={"username": "bo"},
        geo={"full_name": "Goa", "geo": {"bbox": [73, 15, 74, 16]}},
    ),
]


def feed(content, name="posts.csv", **options):
    Path(name).parent.mkdir(exist_ok=True)
    if content is not None:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return file_feed(Source(Path(name), name), FileOptions(**options))


def posts(content, name="posts.csv", **options):
    return list(feed(content, name, **options).posts())


def zipped(parts=ARCHIVE):
    with zipfile.ZipFile("archive.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, records in parts.items():
            kind = name.removesuffix(".js").replace("-part1", "").replace("-", "_")
            archive.writestr(f"data/{name}", f"window.YTD.{kind}.part0 = {json.dumps(records)}")
    return Path("archive.zip").read_bytes()


def test_usual_columns_are_found_and_the_others_kept():
    [post] = posts(
        "Product name;Screen Name;Review Date;Time;City;Review Text;stars\n"
        "Kettle;asha;25.01.2026;10:00;Bombay;Love it;5\n"
    )
    assert (post.text, post.author, post.time, post.place) == ("Love it", "asha", TEN, "Mumbai")
    assert (round(post.latitude), round(post.longitude)) == (19, 73)
    assert post.fields == {"Product name": "Kettle", "stars": "5", "place_as_written": "Bombay"}


def test_a_row_that_is_no_post_needs_no_date_but_may_settle_their_order():
    [post] = posts(
        "date,text,lat,lon\n01/02/2026,Love it,,\n25/01/2026,RT @ann: hi,,\n"
        "Total,,sum,sum\nExported by Ann, ,,\n"
    )
    assert post.time == datetime(2026, 2, 1, tzinfo=UTC)


def test_named_columns_win_and_an_empty_name_means_none():
    table = "text,author,wer,date,wann\nhi,a,b,2020-01-01,2026-01-25 15:30\n"
    [post] = posts(table, author="WER", time="wann", time_zone="Asia/Kolkata")
    assert (post.author, post.time, list(post.fields)) == ("b", TEN, ["author", "date"])
    assert posts(table, time="")[0].time is None
    with pytest.raises(InputError, match=r"no column 'who'.*--author-column"):
        posts(table, author="who")


def test_typed_cells_of_workbooks_parquet_and_json_are_read():
    with xlsxwriter.Workbook("posts.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "date", "time", "lat", "lng"])
        sheet.write_row(1, 0, ["hi", None, None, 12.5, -77])
        sheet.write_datetime(1, 1, date(2026, 1, 25), book.add_format({"num_format": "d/m/yy"}))
        sheet.write_datetime(1, 2, TEN.time(), book.add_format({"num_format": "hh:mm"}))
    pq.write_table(
        pa.table({"text": ["hi"], "createdAt": [TEN], "lat": [12.5], "lon": [-77.0]}), "p.pq"
    )
    record = {"text": "hi", "ts": TEN.timestamp(), "coordinates": [12.5, -77.0], "tags": ["a"]}
    [from_json] = posts(json.dumps(record | {"user": {"id": 1, "screen_name": "bo"}}), "p.json")
    for post in (*posts(None, "posts.xlsx"), *posts(None, "p.pq"), from_json):
        assert (post.time, post.latitude, post.longitude) == (TEN, 12.5, -77)
    assert (from_json.author, from_json.fields["tags"]) == ("bo", '["a"]')


@pytest.mark.parametrize(("late", "month"), [("25/02/2026", 2), ("02/25/2026", 1)])
def test_one_late_row_settles_the_order_for_the_whole_column(late, month):
    table = "text,date\n" + "hi,01/02/2026\n" * 3000 + f"hi,N/A\nhi,{late}\n"
    assert posts(table)[0].time.month == month


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["01/01/26", "01/02/26"], {}, "line 3: '01/02/26' in 'date' could have .* --date-order"),
        (
            ["25/01/2026", "01/25/2026"],
            {},
            "line 3.* is month-first, but '25/01/2026' is day-first",
        ),
        (["25/01/2026"], {"date_order": "month-first"}, "--date-order says month-first"),
        (["2026-01-25", "2026-02-30"], {}, "line 3: '2026-02-30' in 'date' is not a date"),
        (["2026-01-25 10:00 IST"], {}, "unclear time zone"),
        (["soon"], {"time": "date"}, "not a date"),
        (["2026-01-25"], {"time_zone": "../Mars"}, "No time zone is named"),
    ],
)
def test_times_that_could_mislead_are_refused_before_any_post(cells, options, message):
    with pytest.raises(InputError, match=message):
        feed("text,date\n" + "".join(f"hi,{cell}\n" for cell in cells), **options)


def test_a_column_that_only_has_a_times_name_stays_a_field():
    found = feed("text,time\nhi,5 min\nho,12\n")
    assert [(post.time, post.fields) for post in found.posts()][1] == (None, {"time": "12"})
    assert "holds no dates" in found.notes[0]


def test_coordinates_win_over_names_and_bad_ones_are_refused():
    table = (
        "text;city;country;lat;long\na;Delhi;;12,5;-77,25\nb;London;Canada;0;0\nc;Nowhere;;#REF!;\n"
    )
    found = [(post.place, post.latitude and round(post.latitude, 1)) for post in posts(table)]
    assert found == [("Delhi", 12.5), ("London, CA", 43.0), ("Nowhere", None)]
    with pytest.raises(InputError, match="line 5: '128' in 'lat' is not a latitude"):
        feed(table + "d;;;128;77\n")


def test_a_second_import_adds_only_what_is_new(collection):
    def added(content, name="posts.csv"):
        return gather(feed(content, name), collection).stored

    assert added("text\n" + "yes\n" * 500) == 500
    assert added("text\n" + "yes\n" * 500) == 0
    assert added("text\nyes\nno\n" + "yes\n" * 501) == 3
    assert added("text\nyes\n", "other.csv") == 1
    assert added("text\nmaybe\nyes\n", "elsewhere/posts.csv") == 2
    assert added("id,text\n1,yes\n2,yes\n2,yes\n", "a.csv") == 2
    assert added("id,text\n0,new\n1,yes\n2,yes\n", "a.csv") == 1
    assert added("id,text\n1,yes\n", "b.csv") == 1
    export = "author,time,text,likes\nbo,2026-01-25 10:00,yes,"
    assert added(export + "1\n", "january.csv") == 1
    assert added(export + "9\nbo,2026-02-25 10:00,yes,0\n", "so-far.csv") == 1


@pytest.mark.parametrize("name", ["archive.zip", "upload", "unpacked", "unpacked/data/tweets.js"])
def test_an_x_archive_gives_whole_posts_and_no_messages(name):
    Path("upload").write_bytes(zipped())
    with zipfile.ZipFile("archive.zip") as archive:
        archive.extractall("unpacked")
    found = {post.text: (post.author, post.time) for post in posts(None, name)}
    assert found.pop("Tea & rain, the long story") == ("asha", TEN)
    assert found == ({} if name.endswith(".js") else {"An old one": ("asha", None)})


def test_archives_that_cannot_be_read_say_why(monkeypatch):
    with pytest.raises(InputError, match="damaged or incomplete"):
        feed(zipped()[:300], "archive.zip")
    with pytest.raises(InputError, match="not an X archive"):
        feed(zipped({"account.js": []}), "archive.zip")
    monkeypatch.setattr(x_files, "LARGEST_ARCHIVE_BYTES", 100)
    with pytest.raises(InputError, match="the limit is 100 bytes"):
        feed(zipped(), "archive.zip")


@pytest.mark.parametrize("first", range(len(TWARC)))
def test_twarc_pages_stream_messages_and_flat_posts_are_read(first):
    lines = "\n".join(map(json.dumps, TWARC[first:] + TWARC[:first]))
    found = sorted(posts(gzip.compress(lines.encode()), "t.jsonl.gz"), key=lambda post: post.id)
    assert [(post.source, post.text, post.author, post.latitude) for post in found] == [
        ("x", "yay", "asha", None),
        ("x", "streamed", "7", None),
        ("x", "flat", "bo", 15.5),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_zoom_chat_gives_public_words_only_with_the_meetings_date(collection, encoding):
    chat = ZOOM.replace("\n", "\r\n").encode(encoding)
    found = feed(chat, "2026-01-25 23.50.00 Team/chat.txt", time_zone="Europe/Paris")
    assert gather(found, collection).sentence() == "3 stored, 1 repost, 2 private"
    assert held(collection) == ["Great news\nsecond line", "Not for me", "so tired: really"]
    assert held(collection, "author") == ["Ready to Go", "Ravi", "Mei"]
    times = [f"{moment:%d %T}" for moment in held(collection, "time")]
    assert times == ["25 22:59:05", "25 23:00:09", "25 23:01:00"]


@pytest.mark.parametrize(
    ("name", "chat"),
    [
        ("GMT20260125-095855_Recording.txt", "00:01:05\tAsha:\tGood\n"),
        (
            "chat.txt",
            "2026-01-25 10:00:00 Von Asha an Alle:\n\tGood\n10:00:01 Von Bo an Asha:\n\tpsst",
        ),
    ],
)
def test_zooms_other_layouts(name, chat):
    assert [(p.author, p.text, p.time) for p in posts(chat, name)] == [("Asha", "Good", TEN)]


def test_a_zoom_chat_in_an_unknown_language_is_not_read_as_lines():
    with pytest.raises(InputError, match="cannot tell who this message is for"):
        feed("10:00:00 Od Asha do Ravi:\n\tthe secret\n", "chat.txt")


def test_a_later_item_in_a_batch_overrules_an_earlier_one(collection):
    one, two = Post("s", "1", "first"), Post("s", "2", "second")
    items = [one, two, Deleted("s", "1"), Edited(Post("s", "2", "changed")), Post("t", "1", "kept")]
    seen = []
    gather(given_posts(items), collection, on_stored=lambda new, found: seen.extend(found.texts))
    assert held(collection) == seen == ["changed", "kept"]


def test_analysing_ahead_changes_nothing(collection):
    def batch(start):
        return [Post("s", str(at), "So happy") for at in range(start, start + 1024)]

    groups = [batch(0), batch(1000), [Deleted("s", "0"), *batch(2000)]]
    counts = gather(Feed("posts", lambda _: iter(groups), 3072), collection, ahead=2)
    assert counts.sentence() == "3,024 stored, 48 duplicates, 1 deleted"


def test_batches_analysed_ahead_are_stored_when_the_feed_fails(collection):
    def read(_):
        yield [Post("s", "1", "So happy")]
        raise InputError("The file is cut short.")

    with pytest.raises(InputError, match="cut short"):
        gather(Feed("posts", read, 2), collection, ahead=2)
    assert held(collection) == ["So happy"]


def test_a_stopped_import_is_finished_by_the_next(collection):
    table, stop = "text\n" + "".join(f"post {n % 9}\n" for n in range(5000)), Event()
    first = gather(feed(table), collection, stop=stop, progress=lambda _: stop.set())
    second = gather(feed(table), collection)
    assert 0 < first.stored == second.duplicates == 5000 - second.stored < 5000


def test_the_command_and_the_file_or_collection_argument(engine):
    example = str(ROOT / "examples" / "timeline.csv")
    assert invoke("collect", "file", example, "-e", engine.name) == "timeline: 36 stored.\n"
    reading = Reading(FileOptions())
    with (
        opened(example, reading, None, lambda: engine) as (from_file, notes),
        opened("timeline", reading, None, pytest.fail) as (kept, _),
    ):
        assert (held(kept, "emotion"), notes) == (held(from_file, "emotion"), [])
    with (
        pytest.raises(StoreError, match="no file 'typo'"),
        opened("typo", reading, None, pytest.fail),
    ):
        pass


def test_a_file_needs_no_network_library(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = run("collect", "file", "-", "--engine", "fast", stdin=b"text\nSo happy\n")
    assert done.stdout == b"stdin: 1 stored.\n"
    imported = {line.split()[-1] for line in done.stderr.decode().splitlines()}
    assert "sqlalchemy" in imported
    assert imported.isdisjoint({"tweepy", "atproto_client", "mastodon", "irc", "websockets"})
    assert imported.isdisjoint({"alembic", "scipy"})


_EDITS = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 12),
        st.binary(max_size=3)
        | st.sampled_from([b"null", b"[]", b"{}", b"99", b'"', b"\n", b"1e999"]),
    ),
    min_size=1,
    max_size=4,
)


@pytest.mark.parametrize("name", ["posts.csv", "chat.txt", "t.jsonl", "tweets.js", "archive.zip"])
@given(edits=_EDITS)
def test_a_damaged_file_gives_posts_or_a_message(name, edits):
    content = {
        "posts.csv": b"text,user,date,lat,lon,id\nhi,bo,25/01/2026 10:00 PM +05:30,12.5,77,1\n",
        "chat.txt": ZOOM.encode(),
        "t.jsonl": "\n".join(map(json.dumps, TWARC)).encode(),
        "tweets.js": b"window.YTD.tweets.part0 = " + json.dumps(ARCHIVE["tweets.js"]).encode(),
    }.get(name) or zipped()
    for where, cut, added in edits:
        at = int(where * len(content))
        content = content[:at] + added + content[at + (len(added) if "zip" in name else cut) :]
    with suppress(InputError):
        assert all(isinstance(post.text, str) and post.id for post in posts(content, name))
