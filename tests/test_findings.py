"""Moments, lasting changes and topics: found where they are, and nowhere else."""

from datetime import UTC, date, datetime, timedelta
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from moodline.report import Report
from moodline.store import Filter
from moodline.summaries import topics
from moodline.summaries.changes import cuts
from moodline.summaries.moments import jumps, log_fisher_tail
from moodline.summaries.series import narrowed

START = datetime(2026, 5, 1, 20, tzinfo=UTC)
HAPPY, SAD, ANGRY = "I love this, so happy", "I am so sad and lonely", "I am furious and angry"
PLAIN = "The bus leaves at six"
EVERYDAY = [HAPPY] * 3 + [PLAIN] * 5 + [SAD, ANGRY]


def show(*bursts):
    """An hour of ten posts a minute. A burst is a minute, its texts, and their author if one."""
    posts = [(minute, text, None) for minute in range(60) for text in EVERYDAY]
    posts += [(minute, text, author) for minute, texts, author in bursts for text in texts]
    rows = [
        {"text": text, "time": START + timedelta(minutes=minute), "author": author or f"fan{at}"}
        for at, (minute, text, author) in enumerate(posts)
    ]
    return Report(rows, engine="fast")


def matching(report, selector):
    return report.collection.posts(narrowed(Filter(), selector)).total


def test_a_jump_is_found_and_explained():
    texts = ["Furious with that referee", "I hate this stupid penalty, so angry"] * 20
    report = show((31, texts, None))
    (moment,) = report.moments()
    assert (moment.label, moment.posts, moment.total) == ("anger", 41, 50)
    assert (moment.since.minute, moment.until.minute, moment.usual) == (31, 32, 0.1)
    assert {"referee", "penalty"} <= set(moment.words)
    assert {post.text for post in moment.top_posts[:2]} == set(texts)
    assert matching(report, moment.filter) == moment.posts


def test_more_posts_alone_are_no_moment():
    assert show((31, EVERYDAY * 40, None)).moments() == []


def test_one_loud_author_is_no_moment_unless_they_are_the_subject():
    usually = [(minute, EVERYDAY, "loud") for minute in range(0, 60, 3)]
    report = show((31, [f"{ANGRY} {n}" for n in range(40)], "loud"), *usually)
    assert report.moments() == []
    assert [moment.label for moment in report.moments(author="loud", step="minute")] == ["anger"]


def test_shuffled_times_give_no_moments():
    random = np.random.default_rng(0)
    totals = random.geometric(1 / 60, 150)
    shares = [0.3, 0.1, 0.05, 0.02, 0.53]
    grids = [random.multinomial(totals, shares).T for _ in range(200)]
    assert sum(bool(jumps(totals, dict(zip("abcd", grid, strict=False)))) for grid in grids) <= 2


def test_a_return_to_normal_is_no_moment():
    totals, anger, joy = np.full(60, 100), np.full(60, 30), np.full(60, 10)
    totals[30], joy[30] = 3000, 2900
    assert [(j.label, j.first) for j in jumps(totals, {"anger": anger, "joy": joy})] == [
        ("joy", 30)
    ]


def test_a_significant_but_tiny_rise_is_no_moment():
    totals, anger = np.full(50, 100_000), np.full(50, 20_000)
    anger[25] = 23_000
    assert jumps(totals, {"anger": anger}) == []


def test_a_jump_in_the_first_minute_is_found():
    totals, anger = np.full(50, 40), np.full(50, 4)
    anger[0] = 30
    assert [(jump.first, jump.stop) for jump in jumps(totals, {"anger": anger})] == [(0, 1)]


@given(*[st.integers(0, 400)] * 4)
def test_the_tail_is_fishers(posts, others, usual, usual_others):
    assume(posts * usual_others > 2 * usual * others)
    total, of = posts + others, usual + usual_others
    exact = hypergeom.sf(posts - 1, total + of, posts + usual, total)
    (ours,) = np.exp(log_fisher_tail(*np.array([[posts], [total], [usual], [of]])))
    assert exact * (1 - 1e-9) <= ours <= exact * 1.25


def test_a_lasting_change_is_dated_in_the_persons_zone():
    random, rows = Random(0), []
    for day in range(120):
        texts = EVERYDAY + [SAD] * 9 * (day >= 80)
        rows += [{"text": t, "time": START + timedelta(day)} for t in random.sample(texts, 5)]
    report = Report(rows, engine="fast", zone="Asia/Kolkata")
    (change,) = [change for change in report.changes() if change.label == "sadness"]
    assert abs(change.since.date() - date(2026, 7, 21)) <= timedelta(2)
    assert change.since.isoformat().endswith("T00:00:00+05:30")
    assert (change.before, change.after) == pytest.approx((0.1, 0.53), abs=0.07)
    assert matching(report, change.filter) == change.posts


@pytest.mark.parametrize(
    ("days", "posts", "expected"),
    [
        (slice(0), 4, []),
        (slice(100, 103), 4, []),
        (slice(100, 101), 900, []),
        (slice(195, None), 4, []),
        (slice(100, 150), 4, [100, 150]),
    ],
    ids=["steady", "three bad days", "one flood", "too recent", "an episode that ends"],
)
def test_only_what_lasts_is_a_change(days, posts, expected):
    totals, sad = np.full(200, 4), np.arange(200) % 3 // 2
    totals[days] = sad[days] = posts
    assert cuts(np.arange(200), totals, sad) == expected


def test_steady_people_have_no_changes():
    random = np.random.default_rng(0)
    totals = random.poisson(3, (40, 180))
    assert not any(cuts(np.arange(180), own, random.binomial(own, 0.2)) for own in totals)


@pytest.fixture(scope="module")
def reviews():
    texts = [f"I love the garden at Hotel Lotus, visit {n} https://t.co/x @desk" for n in range(30)]
    texts += [f"Furious! The elevator is terrible &amp; the hotel {n}" for n in range(20)]
    texts += [f"The hotel café has {n} tables" for n in range(10)] + ["I love the café crème"] * 9
    return Report(texts, engine="fast")


def test_topics_have_distinctive_words_that_lead_to_their_posts(reviews):
    happy, angry = reviews.topics(opinions=False)
    assert [(one.label, one.posts) for one in (happy, angry)] == [("happiness", 39), ("anger", 20)]
    assert {term.text for term in happy.words} == {"love", "garden", "lotus", "visit", "crème"}
    assert {term.text for term in angry.words} == {"furious", "elevator", "terrible"}
    assert all(matching(reviews, term.filter) == term.posts for term in happy.words + angry.words)


def test_a_word_narrows_a_search_that_is_already_there(reviews):
    (happy,) = reviews.topics(opinions=False, search="garden")
    assert "garden" not in [term.text for term in happy.words]
    assert all(term.filter["search"] == f"garden {term.text}" for term in happy.words)


def test_topics_name_what_opinions_are_about(reviews):
    _, angry = reviews.topics()
    assert "elevator" in [term.text for term in angry.entities + angry.aspects]


def test_a_sample_is_scaled_up(reviews, monkeypatch):
    monkeypatch.setattr(topics, "SAMPLE", 10)
    _, angry = reviews.topics(opinions=False)
    assert (angry.sampled, angry.words[0].posts) == (10, 20)
