# ruff: noqa: F811
from datetime import UTC, datetime

import pytest
from conftest import invoke
from services import (  # noqa: F401
    HANG_UP,
    TOKEN,
    Mastodon,
    collection,
    gather,
    gathering,
    held,
    offline,
    status,
    until,
)

from moodline.errors import InputError, ServiceError
from moodline.sources.networks.choice import network_feed
from moodline.sources.networks.mastodon import plain_text

pytestmark = pytest.mark.usefixtures("offline")


@pytest.fixture
def mastodon(offline, monkeypatch):
    with Mastodon(map(status, range(1, 51))) as server:
        monkeypatch.setenv("MOODLINE_MASTODON_URL", server.url)
        monkeypatch.setenv("MASTODON_ACCESS_TOKEN", TOKEN)
        yield server


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>Tea &amp; rain<br>bliss</p><p>&lt;3 &amp;lt;</p>", "Tea & rain\nbliss\n\n<3 &lt;"),
        (
            '<a href="x">#<span>joy</span></a> <span>https://</span><span>a.b</span>',
            "#joy https://a.b",
        ),
        ("<ul><li>one</li><li>two</li></ul><![x", "one\ntwo\n<![x"),
    ],
)
def test_html_becomes_the_text_as_written(html, text):
    assert plain_text(html) == text


def test_boosts_and_private_posts_are_left_out(mastodon, collection):
    mastodon.statuses = [
        status(1, "<p>So sad</p>", spoiler_text="pets"),
        status(2, "", reblog=status(9)),
        status(3, visibility="private"),
        status(4, visibility="direct"),
    ]
    counts = gather(network_feed("mastodon", "user", "@user1@m.example"), collection)
    assert counts.sentence() == "1 stored, 1 repost, 2 private"
    assert held(collection) == ["pets\n\nSo sad"]
    assert held(collection, "author") == ["user1@m.example"]
    assert held(collection, "time") == [datetime(2026, 1, 5, 10, tzinfo=UTC)]


def test_later_runs_leave_no_gap_through_limits_and_faults(mastodon):
    command = ("collect", "mastodon", "--hashtag", "#बारिश", "--engine", "fast")
    assert invoke(*command, "--cap", 5) == "mastodon: 5 stored.\n"
    mastodon.statuses += map(status, range(51, 96))
    reset = {"X-RateLimit-Reset": datetime.now(UTC).isoformat()}
    mastodon.faults = [
        None,
        (429, {"error": "Too many requests"}, reset),
        None,
        HANG_UP,
        (503, b""),
    ]
    assert invoke(*command) == "mastodon: 90 stored.\n"
    assert invoke(*command) == "mastodon: 0 stored.\n"
    assert mastodon.asked("/timelines/tag/बारिश")[-1]["since_id"] == "95"


def test_a_feed_that_may_be_turned_off_is_explained(mastodon, collection):
    mastodon.statuses, news = [], []
    gather(network_feed("mastodon", "hashtag", "rain"), collection, tell=news.append)
    assert "turned its feeds off" in news[0]


def test_following_is_paged_without_going_where_the_link_points(mastodon, collection):
    mastodon.statuses = [status(n, account=str(n)) for n in (1, 2, 3)]
    gather(network_feed("mastodon", "following", "user1"), collection)
    assert held(collection, "author") == ["user2@m.example", "user3@m.example"]
    assert not mastodon.asked("/elsewhere")


def test_the_token_goes_only_to_its_own_server_and_a_post_is_one_on_both(mastodon, collection):
    mastodon.statuses = [status(1)]
    gather(network_feed("mastodon", "hashtag", "rain"), collection)
    with Mastodon([status(1, id="77")]) as other:
        counts = gather(network_feed("mastodon", "hashtag", "rain", server=other.url), collection)
        with pytest.raises(ServiceError, match="sent only to"):
            network_feed("mastodon", "live", server=other.url)
    assert (mastodon.tokens, other.tokens, counts.duplicates) == ({TOKEN}, {""}, 1)


def test_refusals_name_their_cause(mastodon, collection, monkeypatch):
    with pytest.raises(ServiceError, match="knows no account nobody"):
        gather(network_feed("mastodon", "user", "nobody"), collection)
    with pytest.raises(InputError, match="not a hashtag"):
        network_feed("mastodon", "hashtag", "../home")
    with pytest.raises(InputError, match="no password in it"):
        network_feed("mastodon", "hashtag", "rain", server=mastodon.url.replace("//", "//a:b@"))
    monkeypatch.setenv("MASTODON_ACCESS_TOKEN", "wrong")
    with pytest.raises(ServiceError, match="valid MASTODON_ACCESS_TOKEN"):
        gather(network_feed("mastodon", "live", "#rain"), collection)


def test_the_stream_follows_edits_and_deletions_and_fills_its_gaps(mastodon, collection):
    mastodon.statuses = [status(1, "old")]
    gather(network_feed("mastodon", "hashtag", "rain"), collection)
    with gathering(network_feed("mastodon", "live", "#rain"), collection):
        mastodon.send(("update", status(2, "new")), ("novelty", {}))
        until(lambda: held(collection) == ["old", "new"])
        mastodon.statuses += [status(2, "new"), status(3, "missed")]
        mastodon.send(HANG_UP, ("delete", 1), ("status.update", status(8, "never held")))
        mastodon.send(("status.update", status(2, "newer")))
        until(lambda: sorted(held(collection)) == ["missed", "newer"])
    assert mastodon.asked("/streaming/hashtag")[0] == {"tag": "rain"}


def test_words_are_picked_from_the_public_stream(mastodon, collection):
    mastodon.send(
        *(
            ("update", status(n, text))
            for n, text in enumerate(["train", "Rain", "so glad it is 雨 again"])
        )
    )
    gather(network_feed("mastodon", "live", "rain, 雨", 2), collection)
    assert held(collection) == ["Rain", "so glad it is 雨 again"]
