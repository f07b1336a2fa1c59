"""Crashes, other programs, and databases that cannot be used."""

# ruff: noqa: F811
import os
import random
import socket
import sqlite3
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from databases import analyses_of, database, filled, run_sql, store  # noqa: F401

from moodline.errors import NotFoundError, StoreError
from moodline.post import Post
from moodline.store import Filter, Store
from moodline.store.database import Database
from moodline.summaries.overview import overview

POSTS = [Post("test", str(at), f"I am happy about number {at}", "maya") for at in range(50)]
PRELUDE = """
import os, sys
import moodline
from moodline.errors import StoreError
from moodline.post import Post
from moodline.store import Store
analyses = moodline.analyze(["I am so happy"] * 20, engine=moodline.load("fast", threads=1))
def add(collection, start):
    posts = [Post("test", str(start + at), "happy", f"user{at}") for at in range(20)]
    collection.add(posts, analyses, {"next": str(start + 20)})
    print(start + 20, flush=True)
"""
COLLECTOR = f"""{PRELUDE}
collection = Store(sys.argv[1], create=True).create("posts")
while True:
    add(collection, int(collection.cursor("next") or 0))
"""


def python(program, *arguments):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_killed_collectors_lose_and_duplicate_nothing_while_a_server_works(database):
    """Two start together on a new database, and race to store the same posts. A third resumes."""
    pauses, acknowledged = random.Random(0), 0
    for count in (2, 1):
        collectors = [python(COLLECTOR, database) for _ in range(count)]
        try:
            told = [int(one.stdout.readline()) for one in collectors]
            with Store(database) as server:
                collection = server.collection("posts")
                for _ in range(5):
                    summary = overview(collection, Filter(search="happy"))
                    assert summary.posts % 20 == 0
                collection.correct(1, "fear")
        finally:
            for one in collectors:
                time.sleep(pauses.random() / 10)
                assert one.poll() is None
                one.kill()
        for one in collectors:
            told += map(int, one.communicate()[0].split("\n")[:-1])
        acknowledged = max(acknowledged, *told)
        with Store(database) as store:
            collection = store.collection("posts")
            ids = [int(post.id) for posts in collection.batches() for post in posts]
            assert ids == list(range(len(ids)))
            assert len(ids) >= max(acknowledged, int(collection.cursor("next")))
            assert overview(collection).posts == len(ids)
            assert overview(collection, Filter(search="happy")).emotions["fear"] == 1


def test_threads_share_a_store(store):
    collection, analyses = store.create("posts"), analyses_of(POSTS)

    def add(at):
        added = collection.add(POSTS[at : at + 10], analyses[at : at + 10])
        assert overview(collection).posts >= 10
        return added

    with ThreadPoolExecutor(8) as pool:
        numbers = [number for added in pool.map(add, range(41)) for number in added]
    assert sorted(numbers) == list(range(1, 51))


def test_a_locked_database_can_be_read_and_says_why_it_cannot_be_written(store, database):
    filled(store, POSTS[:1])
    other = Database(database, create=False, wait=1, durable=True)
    with Store(database, wait=0.05) as impatient:
        with other.writing():
            assert impatient.collection("posts").info().posts == 1
            with pytest.raises(StoreError, match="locked"):
                filled(impatient, POSTS)
        assert filled(impatient, POSTS).info().posts == 50
    other.close()


def test_reading_creates_nothing(database):
    with pytest.raises(NotFoundError, match=r"no database|no collections"):
        Store(database)
    assert not list(Path().iterdir())
    with pytest.raises(NotFoundError):
        Store(database)


def test_only_its_owner_can_read_a_new_database():
    with Store(create=True) as store:
        filled(store, POSTS)
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in Path().iterdir()}
    assert modes == dict.fromkeys(["moodline.db", "moodline.db-wal", "moodline.db-shm"], 0o600)


@pytest.mark.parametrize("name", ["a b?c#d%20.db", ":memory:", "sqlite:///named.db", "a@b.db"])
def test_any_file_name_is_a_file(name):
    with Store(name, create=True) as store:
        filled(store, POSTS)
    assert os.listdir() == [name.removeprefix("sqlite:///")]


def test_another_programs_database_is_left_alone(database):
    run_sql(database, "CREATE TABLE posts (title text)")
    before = [path.read_bytes() for path in Path().iterdir()]
    with pytest.raises(StoreError, match="not a moodline database"):
        Store(database, create=True)
    assert [path.read_bytes() for path in Path().iterdir()] == before


def test_a_newer_database_is_refused(store, database):
    run_sql(database, "UPDATE moodline_version SET version_num = '999'")
    with pytest.raises(StoreError, match="newer moodline"):
        Store(database, create=True)


def test_files_that_are_no_database_are_left_alone():
    Path("posts.csv").write_text("text\nhello\n" * 50)
    Path("tiny").write_text("x")
    causes = {
        "posts.csv": "not a moodline database",
        "tiny": "not a moodline database",
        ".": "is a folder",
        "nowhere/posts.db": "No such file",
        "a" * 5000: "too long",
    }
    for name, cause in causes.items():
        with pytest.raises(StoreError, match=cause):
            Store(name, create=True)
    assert Path("posts.csv").read_text() == "text\nhello\n" * 50
    assert Path("tiny").read_text() == "x"


@pytest.mark.parametrize("damage", ["cut", "overwritten"])
def test_a_damaged_database_says_so(damage):
    with Store(create=True) as store:
        filled(store, POSTS)
    file = Path("moodline.db")
    whole = file.read_bytes()
    file.write_bytes(whole[:8192] + b"\xa5" * (len(whole) - 8192) * (damage == "overwritten"))
    damaged = file.read_bytes()
    with pytest.raises(StoreError, match="damaged"), Store(create=True) as store:
        filled(store, POSTS, "more")
    assert file.read_bytes() == damaged


def test_a_damaged_post_says_so_without_quoting_it():
    with Store(create=True) as store:
        filled(store, POSTS)
    file = Path("moodline.db")
    file.write_bytes(file.read_bytes().replace(b"about number 7", b"about number \xff"))
    with pytest.raises(StoreError, match="db: it is damaged"), Store() as store:
        store.collection("posts").posts()


def test_a_read_only_folder_says_so():
    program = f"""{PRELUDE}
Store(sys.argv[1] + "/old.db", create=True).close()
os.chmod(sys.argv[1], 0o555)
if os.getuid() == 0:
    os.setuid(65534)
for name in ("old.db", "new.db"):
    try:
        Store(sys.argv[1] + "/" + name, create=True).create("posts")
    except StoreError as error:
        print(error)
"""
    with TemporaryDirectory() as folder:
        old, new = python(program, folder).communicate()[0].splitlines()
    assert "read-only" in old
    assert "Permission denied" in new


def test_a_full_disk_says_so_and_loses_nothing():
    program = f"""{PRELUDE}
import resource
collection = Store(create=True).create("posts")
resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))
try:
    for start in range(0, 100_000, 20):
        add(collection, start)
except StoreError as error:
    print(error)
"""
    *_, acknowledged, message = python(program).communicate()[0].splitlines()
    assert "full" in message
    with Store() as store:
        collection = store.collection("posts")
        assert str(collection.info().posts) == collection.cursor("next") == acknowledged
    with closing(sqlite3.connect("moodline.db")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@127.0.0.1:{port}/posts",
        "postgres://127.0.0.1:{port}/posts?user=me&password=hunter2",
        "postgresql://me:x@hunter2@127.0.0.1:{port}/posts",
        "postgresql://me:x/hunter2@127.0.0.1:{port}/posts",
        "postgresql://me:x?hunter2@127.0.0.1:{port}/posts",
        "postgresql://me:hunter2@127.0.0.1:port/posts",
        "postgresql:/me:hunter2@127.0.0.1:{port}/posts",
        "postgresql//me:hunter2@127.0.0.1:{port}/posts",
        "mysql://me:hunter2@127.0.0.1:{port}/posts",
        "me:hunter2@127.0.0.1",
        "host=127.0.0.1 port={port} password=hunter2",
    ],
)
def test_a_password_reaches_no_message(url):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(StoreError) as refusal:
            Store(url.format(port=deaf.getsockname()[1]), create=True)
    assert "hunter2" not in str(refusal.value)
    assert refusal.value.__cause__ is None
    assert not list(Path().iterdir())
