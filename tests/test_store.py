# ruff: noqa: F811
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from databases import Spotter, analyses_of, database, filled, plain_engine, run_sql, store  # noqa: F401

import moodline
from moodline.errors import InputError, NotFoundError
from moodline.post import Post
from moodline.store import Filter, Order, Store, schema
from moodline.summaries.groups import groups
from moodline.summaries.overview import overview
from moodline.summaries.places import places

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
HAPPY, SAD, PLAIN = "I am so happy today!", "I am so sad and lonely", "The shop opens on Tuesday"


def posts_of(*texts, **same):
    return [Post("test", str(at), text, **same) for at, text in enumerate(texts)]


def texts_of(collection, order=Order.OLDEST, **where):
    return [post.text for post in collection.posts(Filter(**where), order).posts]


def on_disk(database):
    return b"".join(path.read_bytes() for path in Path(database).parent.glob("posts.db*")).lower()


def in_tables(database):
    tables = [*schema.metadata.tables, "words"]
    return str([run_sql(database, f"SELECT * FROM {name}") for name in tables]).lower().encode()


def test_a_post_comes_back_as_written_with_its_analysis(store, database):
    time = datetime(2026, 3, 1, 17, 30, 0, 123456, timezone(timedelta(hours=5.5)))
    text = "So happy!! 🎉\r\n<b>'; DROP TABLE posts; --\t\\N %s :x ?"
    fields = {'a "b".c': "1", "long " * 200: "é" * 5000, "empty": ""}
    post = Post("x", "007", text, "Maya", time, "Pune", 18.52, 73.86, "en", fields)
    filled(store, [post])
    with Store(database) as again:
        collection = again.collection("posts")
        (kept,) = collection.posts().posts
        assert collection.posts(Filter(fields={"long " * 200: "é" * 5000})).total == 1
        assert collection.posts(Filter(fields={"long " * 200: "é" * 4999})).total == 0
    expected = asdict(post) | moodline.analyze(text, engine="fast").to_dict()
    assert asdict(kept) == expected | {"number": kept.number, "correction": None}
    assert kept.time.tzinfo == UTC


def test_what_no_database_can_hold_is_replaced(store):
    odd = Post("x", "a\0", "nul\0 half\ud83d", "\0", datetime(1, 1, 1, tzinfo=UTC), None, 1.0)
    collection = store.create("posts")
    collection.add([odd], analyses_of(posts_of(HAPPY)))
    (kept,) = collection.posts(Filter(author="\0", search="half\0")).posts
    assert (kept.text, kept.time, kept.latitude) == ("nul\ufffd half\ufffd", None, None)
    assert collection.unseen([odd]) == []


def test_duplicates_are_the_same_source_and_id_in_one_collection(store):
    first, second = posts_of(HAPPY, HAPPY)
    collection = filled(store, [first])
    batch = [first, second, replace(second, text=SAD), replace(first, source="other")]
    assert collection.unseen(batch) == [second, batch[3]]
    assert len(collection.add(batch, analyses_of(batch))) == 2
    assert texts_of(collection) == [HAPPY] * 3
    assert filled(store, [first], "another").info().posts == 1


def test_a_cursor_is_kept_with_its_batch_or_not_at_all(store, database):
    collection, posts = store.create("posts"), posts_of(HAPPY, SAD)
    collection.add(posts[:1], analyses_of(posts[:1]), {"feed": "1", "other": "a"})
    run_sql(database, "ALTER TABLE totals RENAME TO hidden")
    with pytest.raises(moodline.errors.StoreError) as refusal:
        collection.add(posts, analyses_of(posts), {"feed": "2"})
    run_sql(database, "ALTER TABLE hidden RENAME TO totals")
    assert "lonely" not in str(refusal.value)
    assert (collection.cursor("feed"), texts_of(collection)) == ("1", [HAPPY])
    collection.set_cursors({"feed": None})
    assert (collection.cursor("feed"), collection.cursor("other")) == (None, "a")


def test_collections_describe_themselves(store):
    store.create("room", "room", "A talk", invented=True)
    filled(store, posts_of(HAPPY, time=NOON, author="a", fields={"team": "red"}), "Posts")
    posts, room = store.collections()
    assert (room.kind, room.description, room.invented, room.posts) == ("room", "A talk", True, 0)
    assert (posts.posts, posts.first, posts.last, posts.fields) == (1, NOON, NOON, ["team"])
    assert (posts.engines, posts.has_authors, posts.has_places) == (["fast"], True, False)
    assert store.create("room").info() == room
    with pytest.raises(InputError, match="already"):
        store.create("room", exist_ok=False)
    with pytest.raises(NotFoundError, match="It has 'Posts', 'room'"):
        store.collection("rom")
    for name in ("", " a", "a/b", "..", "a\n", "a" * 101):
        with pytest.raises(InputError, match="cannot name a collection"):
            store.create(name)


def test_a_correction_counts_outlasts_reanalysis_and_can_be_withdrawn(store):
    collection = filled(store, posts_of(HAPPY, SAD))
    before, number = overview(collection), collection.posts(Filter(search="happy")).posts[0].number
    collection.correct(number, "anger", "negative")
    assert sum(collection.reanalyse(moodline.load("neural"))) == 2
    post, summary = collection.post(number), overview(collection)
    assert (post.emotions, post.valence, post.engine) == (["anger"], -0.5, "neural")
    assert (post.correction.emotion, post.correction.engine_emotion) == ("anger", "happiness")
    assert (summary.emotions["anger"], summary.emotions["happiness"]) == (1, 0)
    assert (summary.relative["anger"], summary.absolute["anger"]) == (50, 1)
    assert summary.sentiments["negative"] == 2
    assert collection.info().engines == ["neural"]
    assert texts_of(collection, Order.LEAST_SURE) == texts_of(collection, corrected=False) == [SAD]
    assert texts_of(collection, corrected=True) == [HAPPY]
    list(collection.reanalyse(moodline.load("fast")))
    assert collection.correct(number).correction is None
    assert overview(collection) == before


def test_a_correction_or_deletion_made_while_the_engine_works_stands(store):
    collection = filled(store, posts_of(HAPPY, SAD))

    class Interrupted(Spotter):
        def answer(self, request):
            collection.correct(1, "fear")
            collection.remove_post(2)
            return super().answer(request)

    list(collection.reanalyse(Interrupted("happy")))
    assert overview(collection).emotions == {"happy": 0, "fear": 1, "neutral": 0}


def test_reanalysis_keeps_what_the_new_engine_cannot_read(store):
    spanish, reader = "Estoy muy feliz con mi nueva casa en la playa", Spotter("feliz")
    reader.languages = frozenset({"es", "en"})
    collection = filled(store, posts_of(spanish, HAPPY), engine=reader)
    assert sum(collection.reanalyse(moodline.load("fast"))) == 1
    assert [post.emotion for post in collection.after(0)] == ["feliz", "happiness"]


def test_corrections_are_checked(store):
    collection, other = filled(store, posts_of(HAPPY)), store.create("other")
    with pytest.raises(InputError, match="Choose happiness, sadness"):
        collection.correct(1, "joy")
    for holder, number in ((other, 1), (collection, 2), (collection, 10**30)):
        with pytest.raises(NotFoundError):
            holder.correct(number, "fear")


def test_an_edit_replaces_a_post_that_is_held(store):
    first, second = posts_of(HAPPY, PLAIN)
    collection = filled(store, [first, second])
    collection.correct(1, "fear")
    collection.correct(2, "fear")
    edits = [replace(first, text=SAD), replace(second, place="Goa"), replace(first, id="unknown")]
    assert collection.replace(edits, analyses_of(edits)) == 2
    assert collection.replace(edits, analyses_of(edits)) == 0
    assert [(p.text, p.emotion) for p in collection.after(2)] == [(SAD, "sadness"), (PLAIN, "fear")]
    assert texts_of(collection, search="happy") == []


def test_a_feed_sees_new_posts_even_after_the_latest_was_deleted(store, database):
    collection = filled(store, posts_of(HAPPY, SAD))
    seen = collection.latest()
    assert collection.after(seen) == []
    with Store(database) as other:
        other.collection("posts").remove_post(seen)
        filled(other, posts_of(HAPPY), "elsewhere")
        filled(other, [Post("test", "new", PLAIN)])
    assert [post.text for post in collection.after(seen)] == [PLAIN]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("CAFE", [0]), ("happy café", [0]), ("happ", []), ("happ*", [0, 1]), ("🎉", [1]),
        ("👍", [1]), ("#winning", [1]), ("खुश", [2]), ("खाश", []), ("高兴", [3]), ("兴高", []),
        ("STRASSE", [4]), ("can't", [4]), ('" OR NOT (', []), ("*", []), ("'&|!:*\\", []),
        (" ", [0, 1, 2, 3, 4]),
    ],
)  # fmt: skip
def test_search_finds_words_in_any_script(store, search, found):
    texts = ["Happy at the Café", "happiness🎉 #Winning 👍🏽", "मैं खुश हूँ", "我很高兴", "can’t Straße"]
    collection = filled(store, posts_of(*texts))
    assert texts_of(collection, search=search) == [texts[at] for at in found]


def test_a_text_with_very_many_words_is_stored_whole(store):
    text, collection = " ".join(f"w{at}" for at in range(200_000)), store.create("posts")
    collection.add(posts_of(text), analyses_of(posts_of(PLAIN)))
    assert texts_of(collection, search="w30000") == [text]
    assert collection.remove("test", ["0"]) == 1


def crowd(count=400):
    """Posts of many lengths, every seventh of them by someone with telling details."""
    posts = []
    for at in range(count):
        text = f"{(HAPPY, SAD, PLAIN)[at % 3]} {'and so on ' * (at % 23)}"
        post = Post("test", str(at), text, f"user{at % 9}", NOON, "Pune", 18.5, 73.9, None, {})
        secret = {
            "author": "Zyxwv",
            "text": f"{text} qqsecret{at}",
            "fields": {"qqname": "qqvalue"},
        }
        if at % 7 == 0:
            post = replace(
                post, **secret, **({"place": "Qqtown"} if at % 2 else {"latitude": 1.25})
            )
        posts.append(post)
    return posts


@pytest.mark.parametrize("way", ["forget", "author", "ids", "collection"])
def test_what_is_deleted_is_really_gone(store, database, way):
    posts = crowd()
    theirs = [post for post in posts if post.author == "Zyxwv"]
    others = filled(store, [post for post in posts if post not in theirs], "others")
    collection, expected = store.create("posts"), (overview(others), places(others))
    for part in (posts[:150], posts[150:]):
        collection.add(part, analyses_of(part), {"user:Zyxwv": "9"})
    collection.correct(collection.posts(Filter(author="Zyxwv")).posts[0].number, "fear")
    list(collection.reanalyse(moodline.load("fast")))
    contents = in_tables if "://" in database else on_disk
    assert b"qqsecret" in contents(database)

    if way == "forget":
        assert store.forget(" @zyXWV") == len(theirs)
    elif way == "author":
        assert collection.remove_author("Zyxwv", "elsewhere") == 0
        assert collection.remove_author("Zyxwv", "test") == len(theirs)
    elif way == "ids":
        assert collection.remove("test", [post.id for post in theirs] + ["none"]) == len(theirs)
    else:
        assert store.delete("posts") == len(posts)
        collection = others
    left = contents(database)
    assert [
        word for word in (b"zyxwv", b"secret", b"qqname", b"qqvalue", b"qqtown") if word in left
    ] == []
    assert (overview(collection), places(collection)) == expected
    assert groups(collection, "author").total == 9
    assert (collection.info().fields, collection.info().corrections) == ([], 0)


def test_deletions_in_quick_succession_are_wiped_on_closing():
    with Store("posts.db", create=True) as store:
        collection = filled(store, crowd(50))
        with Store("posts.db") as collector:
            for at in range(0, 50, 7):
                collector.collection("posts").remove("test", [str(at)])
        assert b"secret" not in on_disk("posts.db")
        assert collection.info().posts == 42


def test_deleting_every_collection_leaves_no_row(store, database):
    collection = filled(store, posts_of("So proud of her but I'm going to miss her terribly"))
    collection.set_cursors({"feed": "1"})
    collection.correct(1, sentiment="neutral")
    store.delete("posts")
    kept = [name for name in schema.metadata.tables if run_sql(database, f"SELECT * FROM {name}")]
    assert kept == ["state"]
    with pytest.raises(NotFoundError):
        collection.add([], analyses_of([]))


@pytest.mark.parametrize("migrated", [False, True])
def test_a_new_database_has_the_schema_that_the_migrations_make(database, migrated):
    def is_ours(name, kind, _):
        return kind != "table" or not name.startswith("words")

    options = {"version_table": schema.version.name, "include_name": is_ours}
    engine, config = plain_engine(database), Config()
    if migrated:
        config.set_main_option("script_location", "moodline.store:migrations")
        with engine.begin() as config.attributes["connection"]:
            command.upgrade(config, "head")
    with Store(database, create=True) as store:
        assert texts_of(filled(store, posts_of(HAPPY, SAD)), search="happy") == [HAPPY]
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts=options)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []
    engine.dispose()
