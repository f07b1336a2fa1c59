"""Each summary against the same sums worked out post by post."""

# ruff: noqa: F811
import csv
import random
from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise, product
from statistics import fmean
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from conftest import ROOT
from databases import Spotter, database, filled, store  # noqa: F401
from pydantic import TypeAdapter
from scipy.stats import binomtest

from moodline.errors import InputError
from moodline.post import Post
from moodline.store import Collection, Filter, Order, clock, periods, words
from moodline.store.schema import SCALE
from moodline.summaries.authors import authors
from moodline.summaries.groups import GROUPINGS, WEEKDAYS, compare, groups
from moodline.summaries.overview import overview
from moodline.summaries.places import places
from moodline.summaries.tally import Mean, difference, proportion
from moodline.summaries.timeline import Step, edges_of, rhythm, timeline

with (ROOT / "examples/posts.csv").open(encoding="utf-8") as file:
    TEXTS = [row["text"] for row in csv.DictReader(file)]
HAPPY, SAD = "I am so happy today!", "I am so sad and lonely"
# New York's clocks go back on 1 November.
START = datetime(2026, 10, 24, tzinfo=UTC)
MIDDLE = START + timedelta(8, minutes=7)
FILTERS = [
    Filter(),
    Filter(zone="America/New_York", since=START + timedelta(2.3), until=MIDDLE + timedelta(3)),
    Filter(zone="Asia/Kathmandu", emotion="sadness"),
    Filter(sentiment="positive", since=MIDDLE),
    Filter(place="Pune"),
    Filter(author="user1", place="Goa", fields={"team": "red"}, until=MIDDLE),
    Filter(search="the", zone="America/New_York"),
    Filter(search="my", fields={"team": "blue"}, source="x", sentiment="negative"),
    Filter(zone="America/New_York", hour=1),
    Filter(zone="Asia/Kolkata", weekday=6, language="en"),
    Filter(corrected=True),
    Filter(corrected=False, emotion="fear"),
    Filter(author="nobody"),
    Filter(fields={"unknown": "1"}),
]


@pytest.fixture
def collection(store):
    chance, posts = random.Random(0), []
    for at in range(600):
        time = START + timedelta(minutes=15 * chance.randrange(1500)) if at % 50 else None
        place = chance.choice(["Pune", "Pune", "Goa", None])
        author = chance.choice([None, "user0", *(f"user{n}" for n in range(8))])
        fields = {"team": chance.choice(["red", "blue", ""])}
        source, text = chance.choice(["x", "chat"]), chance.choice(TEXTS)
        posts.append(Post(source, str(at), text, author, time, place, fields=fields))
    filled(store, [replace(post, text=HAPPY) for post in posts[:40]], "another")
    made = filled(store, posts)
    for post in made.posts(order=Order.SAMPLE, limit=6).posts:
        made.correct(
            post.number, chance.choice(["fear", "neutral"]), chance.choice([None, "positive"])
        )
    made.remove("x", map(str, range(30)))
    return made


def local(post, where):
    return post.time and post.time.astimezone(ZoneInfo(where.zone))


def matches(post, where):
    time = local(post, where)
    own = ("emotion", "sentiment", "author", "place", "source", "language")
    return (
        all(getattr(where, name) in (None, getattr(post, name)) for name in own)
        and where.fields.items() <= post.fields.items()
        and (not where.search or where.search in post.text.lower().split())
        and where.corrected in (None, post.correction is not None)
        and (where.since is None or (time and post.time >= where.since))
        and (where.until is None or (time and post.time < where.until))
        and where.hour in (None, time and time.hour)
        and where.weekday in (None, time and time.weekday())
    )


def selections(collection):
    every = collection.after(0)
    chosen = [(where, [post for post in every if matches(post, where)]) for where in FILTERS]
    assert all(posts for _, posts in chosen[:-2])
    return chosen


def check(tally, posts):
    assert tally.posts == len(posts)
    assert +Counter(tally.emotions) == Counter(post.emotion for post in posts if post.emotion)
    assert +Counter(tally.sentiments) == Counter(p.sentiment for p in posts if p.sentiment)
    valences = [post.valence for post in posts if post.valence is not None]
    assert (tally.valence is None) == (not valences)
    if valences:
        assert tally.valence.value == pytest.approx(fmean(valences), abs=1e-4)


def split(posts, key):
    found = defaultdict(list)
    for post in posts:
        found[key(post)].append(post)
    return found


def test_overview(collection):
    for where, posts in selections(collection):
        found, felt = overview(collection, where), [post for post in posts if post.emotions]
        check(found, posts)
        for label, share in found.relative.items():
            assert share == pytest.approx(
                fmean([p.shares.get(label, 0) for p in felt] or [0]), abs=0.02
            )
            present = [post for post in felt if label in post.emotions]
            scores = [1 if post.correction else post.scores[label] for post in present]
            assert found.absolute[label] == pytest.approx(sum(scores))


def test_a_search_gives_the_same_whether_its_word_is_rare_or_common(collection, monkeypatch):
    def summaries(lookup_cost):
        monkeypatch.setattr(words, "_LOOKUP_COST", lookup_cost)
        kinds = overview, timeline, rhythm, places, authors, Collection.posts
        searches = [where for where in FILTERS if where.search] + [Filter(search="zebra")]
        searches.append(Filter(search="i", corrected=True))
        found = [groups(collection, "team", where, once_per_author=True) for where in searches]
        return found + [kind(collection, where) for kind in kinds for where in searches]

    assert summaries(0) == summaries(10**6)


def test_timeline_and_rhythm(collection, monkeypatch):
    check_times(collection)
    if collection.path:
        # What SQLite does for many posts close together.
        monkeypatch.setattr(periods, "_is_dense", lambda selection, _: not selection.is_listed)
        check_times(collection)


def check_times(collection):
    for where, posts in selections(collection):
        dated = [post for post in posts if post.time]
        for step in (None, Step.DAY, Step.MONTH):
            found = timeline(collection, where, step)
            assert found.undated == len(posts) - len(dated)
            assert sum(bucket.posts for bucket in found.buckets) == len(dated)
            assert all(one.until == later.since for one, later in pairwise(found.buckets))
            starts = [bucket.since.timestamp() for bucket in found.buckets]
            buckets = split(dated, lambda post: bisect(starts, post.time.timestamp()))  # noqa: B023
            for number, bucket in enumerate(found.buckets, 1):
                check(bucket, buckets[number])
        cells = split(dated, lambda p: (local(p, where).weekday(), local(p, where).hour))  # noqa: B023
        for cell in rhythm(collection, where).cells:
            check(cell, cells[cell.weekday, cell.hour])


def test_places_and_authors(collection):
    for where, posts in selections(collection):
        found, by_place = places(collection, where), split(posts, lambda post: post.place)
        assert found.unplaced == len(by_place.pop(None, []))
        assert found.total == len(found.places) == len(by_place)
        for place in found.places:
            check(place, by_place[place.name])
        people, by_author = authors(collection, where, 3, 4), split(posts, lambda post: post.author)
        by_author.pop(None, None)
        assert people.total == len(by_author)
        sizes = sorted(map(len, by_author.values()), reverse=True)
        assert [one.posts for one in people.authors] == sizes[:4]
        assert [one.posts for one in authors(collection, where, offset=4).authors] == sizes[4:]
        for one in people.authors:
            recent = [p for p in by_author[one.name] if p.time and p.time >= people.since]
            check(one.recent, recent)
            check(one.usual, [post for post in by_author[one.name] if post not in recent])
        if any(post.time for post in posts):
            assert people.since == max(post.time for post in posts if post.time) - timedelta(3)


def test_a_post_misdated_in_the_future_leaves_the_others_recent(store):
    times = [datetime(year, 1, 8, tzinfo=UTC) for year in (2019, 2020, 2999)]
    posts = [Post("x", str(time), HAPPY, "ann", time) for time in times]
    assert authors(filled(store, posts)).since == datetime(2020, 1, 1, tzinfo=UTC)


def test_groups(collection):
    def value(post, where, by):
        time = local(post, where)
        return {
            "team": post.fields["team"] or None,
            "hour": time and f"{time:%H}:00",
            "weekday": time and WEEKDAYS[time.weekday()],
            "day": time and str(time.date()),
        }.get(by, getattr(post, by, None))

    columns = ["team", "author", "emotion", "hour", "weekday", "day"]
    chosen = selections(collection)
    for (where, posts), by in [
        *product(chosen[::2], columns[::2]),
        *product(chosen[1::2], columns[1::2]),
    ]:
        expected = split(posts, lambda post: value(post, where, by))  # noqa: B023
        found, once = (groups(collection, by, where, once) for once in (False, True))
        assert found.missing == len(expected.pop(None, []))
        assert sorted(group.value for group in found.groups) == sorted(expected)
        for group, counted_once in zip(found.groups, once.groups, strict=True):
            check(group, expected[group.value])
            voices = split(expected[group.value], lambda post: post.author or post.number).values()
            read = [[post for post in own if post.emotion] for own in voices]
            sadness = [fmean(post.emotion == "sadness" for post in own) for own in read if own]
            assert counted_once.voices == len(voices)
            valued = [[p.valence for p in own if p.valence is not None] for own in voices]
            if means := [fmean(own) for own in valued if own]:
                assert counted_once.valence.value == pytest.approx(fmean(means), abs=1e-4)
            if sadness:
                share = counted_once.emotion_shares["sadness"].value
                assert share == pytest.approx(fmean(sadness), abs=1e-4)


def test_pages_of_posts(collection):
    def strength(post):
        if not post.emotions:
            return 0
        return post.intensity[post.emotion] or max(post.intensity.values()) if post.intensity else 1

    for where, posts in selections(collection):
        newest = sorted(posts, key=lambda post: (post.time or START - timedelta(1), post.number))
        unsure = [post for post in posts if post.surety is not None and not post.correction]
        for order, expected in {
            Order.NEWEST: newest[::-1],
            Order.OLDEST: newest,
            Order.LEAST_SURE: sorted(unsure, key=lambda post: post.surety),
            Order.STRONGEST: sorted(posts, key=strength, reverse=True),
        }.items():
            page = collection.posts(where, order, limit=7, offset=2)
            assert (page.total, page.posts) == (len(expected), expected[2:9])
        assert [post for batch in collection.batches(where) for post in batch] == posts
    sample = collection.posts(order=Order.SAMPLE, limit=60).posts
    assert {int(post.id) // 100 for post in sample} == set(range(6))


def test_one_loud_author_counts_once_in_a_comparison(store):
    said = [("loud", SAD, "a")] * 60 + [(f"user{at}", HAPPY, "ab"[at % 2]) for at in range(38)]
    posts = [Post("x", str(at), t, who, fields={"side": s}) for at, (who, t, s) in enumerate(said)]
    sides = filled(store, posts), Filter(fields={"side": "a"}), Filter(fields={"side": "b"})
    plain, once = compare(*sides), compare(*sides, once_per_author=True)
    assert plain.emotions["sadness"].value == pytest.approx(-60 / 79, abs=1e-4)
    assert plain.emotions["sadness"].high < 0 < plain.valence.low
    assert (once.first.voices, once.emotions["sadness"].value) == (20, -0.05)
    assert once.emotions["sadness"].high > 0 > once.valence.low
    empty = compare(sides[0], sides[1], Filter(author="nobody"), once_per_author=True)
    assert (empty.second.posts, empty.emotions, empty.valence) == (0, {}, None)


def test_a_place_needs_no_name_and_no_coordinates(store):
    spots = [
        ("Pune", None, None),
        ("Pune", 18.5, 73.9),
        (None, 48.86, 2.33),
        ("Mordor", None, None),
    ]
    posts = [Post("x", str(at), HAPPY, None, None, *spot) for at, spot in enumerate(spots)]
    found = [(at.name, at.latitude, at.posts) for at in places(filled(store, posts)).places]
    assert found == [("Pune", 18.5, 2), ("48.9, 2.3", 48.86, 1), ("Mordor", None, 1)]


@pytest.mark.parametrize(
    ("engine", "emotions", "leading"),
    [
        (Spotter("late", "rude"), {"late": 0, "rude": 1, "neutral": 2}, "rude"),
        (Spotter(), {}, "positive"),
        (None, {}, None),
    ],
    ids=["own labels", "only sentiment", "empty"],
)
def test_every_summary_suits_any_engine_and_can_be_described(store, engine, emotions, leading):
    texts = ["They were rude, so rude, and late: bad", "It was a day", "It was a night"]
    posts = [Post("x", text, text, "maya", START, "Pune") for text in texts]
    collection = filled(store, posts, engine=engine) if engine else store.create("empty")
    found = overview(collection)
    assert (found.emotions, found.leading, found.valence) == (emotions, leading, None)
    if emotions:
        assert found.absolute == {"late": 10, "rude": 20}
        assert found.relative == {"late": 33.33, "rude": 66.67}
    assert collection.posts(order=Order.LEAST_SURE).total == 0
    results = [summary(collection) for summary in (overview, timeline, rhythm, places, authors)]
    results += [groups(collection, by, once_per_author=True) for by in GROUPINGS]
    results += [compare(collection, Filter(), Filter()), collection.posts(), collection.info()]
    for result in results:
        adapter = TypeAdapter(type(result))
        assert adapter.validate_json(adapter.dump_json(result)) == result


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("America/New_York", "2026-11-01", 25),
        ("America/New_York", "2026-03-08", 23),
        ("America/Santiago", "2026-09-06", 23),
        ("Australia/Lord_Howe", "2026-04-05", 24.5),
        ("Asia/Kathmandu", "2026-01-01", 24),
        ("Europe/London", "1969-06-01", 24),
    ],
)
def test_buckets_follow_the_clocks(zone, day, hours):
    zone = ZoneInfo(zone)
    noon = clock.ticks(datetime.fromisoformat(f"{day} 12:00"), zone)
    since, until = edges_of(Step.DAY, zone, noon, noon)
    assert (until - since) / clock.HOUR == hours
    for step in Step:
        edges = edges_of(step, zone, since, until - 1)
        assert edges[0] <= since < edges[1]
        assert edges[-2] < until <= edges[-1]
        assert all(one < later for one, later in pairwise(edges))
        if step in (Step.HOUR, Step.SIX_HOURS):
            assert (edges[0], edges[-1]) == (since, until)
    assert len(edges_of(Step.HOUR, zone, since, until - 1)) == int(hours) + 1
    week, month = (clock.moment(edges_of(s, zone, noon, noon)[0], zone) for s in ("week", "month"))
    assert (week.weekday(), week.hour, month.day, month.hour) == (0, 0, 1, 0)


def test_the_step_suits_the_posts(store):
    times = [START + timedelta(minutes=30 * at) for at in range(3)] + [START - timedelta(3000)]
    posts = [Post("x", str(at), (HAPPY, SAD)[at == 3], time=time) for at, time in enumerate(times)]
    collection = filled(store, posts)
    assert timeline(collection).step == Step.MONTH
    for where in (Filter(search="happy"), Filter(since=datetime(2026, 1, 1))):
        found = timeline(collection, where)
        assert (found.step, len(found.buckets)) == (Step.MINUTE, 61)
    with pytest.raises(InputError, match="the limit is 20,000"):
        timeline(collection, step=Step.MINUTE)
    assert timeline(collection, Filter(since=datetime.min, until=datetime.max)).step == Step.MONTH


@pytest.mark.parametrize(
    "wrong",
    [
        {"zone": "../etc"},
        {"hour": 24},
        {"weekday": -1},
        {"sentiment": "ok"},
        {"search": "a" * 1001},
    ],
)
def test_a_bad_filter_is_refused(wrong):
    with pytest.raises(InputError):
        Filter(**wrong)


def test_intervals_agree_with_the_textbook():
    for part, whole in ((0, 5), (3, 10), (81, 263), (40, 40)):
        found, known = (
            proportion(part, whole),
            binomtest(part, whole).proportion_ci(method="wilson"),
        )
        assert (found.low, found.high) == pytest.approx(known, abs=1e-4)
    # Newcombe's own example.
    change = difference(proportion(48, 80), proportion(56, 70))
    assert (change.low, change.high) == pytest.approx((0.0524, 0.3339), abs=2e-4)


@pytest.mark.parametrize("size", [3, 10, 200])
def test_a_valence_interval_holds_the_truth_19_times_in_20(size):
    draws = np.random.default_rng(0).choice([-0.9, 0, 0.9], (2000, size), p=[0.6, 0.2, 0.2]) * SCALE
    found = [Mean(size, one.sum(), (one**2).sum()).estimate() for one in draws]
    covered = fmean(one.low <= -0.36 <= one.high for one in found)
    assert 0.92 < covered < (0.97 if size > 100 else 1.01)
