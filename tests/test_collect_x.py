# ruff: noqa: F811
import logging
import time
from pathlib import Path
from threading import Event

import pytest
from conftest import invoke, run
from services import HANG_UP, TOKEN, X, collection, gather, gathering, held, offline, tweet, until  # noqa: F401

from moodline.errors import InputError, ServiceError
from moodline.sources.networks.choice import network_feed
from moodline.sources.posts.cities import INDIAN_CITIES

pytestmark = pytest.mark.usefixtures("offline")


@pytest.fixture
def x(offline, monkeypatch):
    with X(map(tweet, range(1, 251))) as server:
        monkeypatch.setenv("MOODLINE_X_URL", server.url)
        monkeypatch.setenv("X_BEARER_TOKEN", TOKEN)
        yield server


def test_posts_arrive_whole_with_author_time_and_place(x, collection):
    point = {"place_id": "p1", "coordinates": {"coordinates": [77.2, 28.6]}}
    x.tweets = [
        tweet(5, "A long…", note_tweet={"text": "A long story &amp; tea &copy"}, geo=point),
        tweet(4, "Cut…", note_post={"text": "Half an emoji \ud83d"}, geo={"place_id": "p1"}),
        tweet(3, "RT @ravi: So glad th…"),
        tweet(2, referenced_tweets=[{"type": "retweeted", "id": "1"}]),
        tweet(1, "今日はとても嬉しいです、ありがとうございます"),
    ]
    counts = gather(network_feed("x", "search", "rain OR tea"), collection)
    assert counts.sentence() == "2 stored, 2 reposts, 1 in languages that the engine cannot read"
    assert held(collection) == ["A long story & tea &copy", "Half an emoji \ufffd"]
    assert held(collection, "author") == ["asha", "asha"]
    assert held(collection, "latitude") == [28.6, 28.65]
    assert held(collection, "longitude") == [77.2, 77.05]
    assert held(collection, "time")[0].isoformat() == "2026-01-05T10:00:00+00:00"
    [asked] = x.asked("/recent")
    assert asked["query"] == "(rain OR tea) -is:retweet"
    assert "note_tweet" in asked["tweet.fields"]


@pytest.mark.parametrize(("kind", "cap"), [("user", 103), ("search", 105), ("search", None)])
def test_no_more_than_the_cap_is_paid_for(x, collection, kind, cap):
    feed = network_feed("x", kind, "asha", cap)
    assert f"The cap is {cap or 100} posts" in feed.notes[0]
    assert gather(feed, collection).stored == x.paid == (cap or 100)


@pytest.mark.parametrize("kind", ["user", "search"])
def test_later_runs_pay_once_for_each_post_and_leave_no_gap(x, collection, kind):
    gather(network_feed("x", kind, "asha", 60), collection)
    x.tweets += map(tweet, range(251, 401))
    gather(network_feed("x", kind, "asha", 110), collection)
    x.tweets += map(tweet, range(401, 411))
    gather(network_feed("x", kind, "asha", 1000), collection)
    assert gather(network_feed("x", kind, "asha"), collection).read == 0
    assert sorted(map(int, held(collection, "id"))) == list(range(1, 411))
    assert x.paid == 410


def test_a_failed_run_keeps_its_pages_and_the_next_takes_up(x, collection):
    x.faults = [None, (402, {"title": "CreditsDepleted"})]
    with pytest.raises(ServiceError, match="out of credits"):
        gather(network_feed("x", "search", "rain", 1000), collection)
    assert len(held(collection)) == 100
    assert gather(network_feed("x", "search", "rain", 1000), collection).stored == 150
    assert x.paid == 250


def test_limits_faults_lost_connections_and_empty_pages_are_got_past(x, collection):
    reset = int(time.time()) + 2
    x.faults = [
        (200, {"meta": {"result_count": 0, "next_token": "251"}}),
        (503, b"busy"),
        HANG_UP,
        (200, b"<html>"),
        (429, {"type": ".../rate-limit-exceeded"}, {"x-rate-limit-reset": str(reset)}),
    ]
    assert gather(network_feed("x", "search", "rain", 1000), collection).stored == 250
    assert time.time() >= reset
    assert gather(network_feed("x", "search", "rain", 1000), collection).read == 0


def test_a_wait_for_the_rate_limit_is_announced_and_can_be_stopped(x, collection):
    x.faults = [(429, {}, {"x-rate-limit-reset": str(int(time.time()) + 900)})]
    stop, news = Event(), []
    feed = network_feed("x", "search", "rain")
    gather(feed, collection, stop=stop, tell=lambda line: (news.append(line), stop.set()))
    assert "rate limit" in news[0]
    assert len(x.requests) == 1


def test_a_floor_and_a_page_too_old_for_recent_search_are_let_go(x, collection):
    gather(network_feed("x", "search", "rain", 10), collection)
    x.tweets = [tweet(900)]
    too_old = {"errors": [{"message": "'since_id' must be a tweet id created after Monday"}]}
    x.faults = [(400, too_old), None, (400, {"detail": "bad next_token"})]
    assert gather(network_feed("x", "search", "rain"), collection).stored == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ((429, {"type": "https://api.x.com/2/problems/usage-capped"}), "monthly cap"),
        ((403, {"detail": "Not enrolled"}), "Not enrolled.*plan"),
        ((200, {"errors": [{"title": "Not Found Error"}]}), "no user named asha"),
    ],
)
def test_refusals_end_the_run_at_once(x, collection, fault, message):
    x.faults = [fault]
    with pytest.raises(ServiceError, match=message):
        gather(network_feed("x", "user", "@asha"), collection)
    assert len(x.requests) == 1


def test_the_token_reaches_no_log_message_or_database(x, collection, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    gather(network_feed("x", "user", "asha", 5), collection)
    assert caplog.text and TOKEN not in caplog.text
    monkeypatch.setenv("X_BEARER_TOKEN", "wr0ng-t0ken")
    done = run("collect", "x", "--user", "asha", "--engine", "fast")
    assert done.returncode == 1
    assert done.stderr.startswith(b"X charges by the post. The cap is 100 posts: about $0.50")
    assert b"Check X_BEARER_TOKEN" in done.stderr
    assert b"wr0ng" not in done.stderr + Path("moodline.db").read_bytes()


def test_cities_share_the_cap_each_with_a_radius_from_its_area(x, collection):
    gather(network_feed("x", "cities"), collection)
    queries = [asked["query"] for asked in x.asked("/recent")]
    assert len(queries) == len(INDIAN_CITIES) == 20
    assert queries[1] == "point_radius:[77.21500 28.62100 21.73km] -is:retweet"
    assert x.paid == 200
    assert set(held(collection, "place")) == {"Mumbai"}
    with pytest.raises(InputError, match="at least 200"):
        network_feed("x", "cities", cap=199)


def test_the_command_takes_own_cities_a_circle_seeds_and_the_archive(x):
    Path("cities.csv").write_text(
        "City;Lat;Lon;Area (km2)\nLeh;34,16;77,58;78,54\nBombay;;;90000\n"
    )
    common = ("collect", "x", "--engine", "fast", "--cap")
    invoke(*common, 20, "--city-table", "cities.csv", "--search", "a OR b")
    invoke(*common, 10, "--near", "-33.9,18.4,5km", "--since", "2025-06-01")
    invoke(*common, 70, "--seeds")
    leh, bombay, *seeds = (asked["query"] for asked in x.asked("/recent"))
    assert leh == "(a OR b) point_radius:[77.58000 34.16000 5.00km] -is:retweet"
    assert "[72.88261 19.07283 40.00km]" in bombay
    assert len(seeds) == 7 and "terrified" in seeds[3]
    [archive] = x.asked("/all")
    assert archive["start_time"] == "2025-06-01T00:00:00Z"
    assert "[18.40000 -33.90000 5.00km]" in archive["query"]


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        ("user", "../../usage", "not a user name"),
        ("search", " ", "words to look for"),
        ("search", "a" * 600, "limit is 512"),
        ("near", "28.6,77.2,41", "up to 40 km"),
        ("near", "128.6,77.2,5", "LATITUDE,LONGITUDE,KM"),
        ("cities", "pune, Paris", "'Paris' is not one of the cities"),
        ("hashtag", "rain", "Choose from user, search"),
    ],
)
def test_bad_values_are_refused_before_any_request(x, kind, value, message):
    with pytest.raises(InputError, match=message):
        network_feed("x", kind, value)
    assert not x.requests


def test_the_stream_reconnects_follows_edits_and_removes_only_its_own_rule(x, collection):
    x.rules = [
        {"id": "9", "value": "someone else's"},
        {"id": "8", "value": "old", "tag": "moodline"},
    ]
    x.faults = [None, None, (503, {})]
    with gathering(network_feed("x", "live", "rain"), collection):
        x.send(tweet(1, "Lovely rian"), tweet(2, rule="9"), HANG_UP)
        until(lambda: held(collection) == ["Lovely rian"])
        x.send(tweet(3, "Lovely rain", edit_history_tweet_ids=["1", "3"]))
        until(lambda: held(collection) == ["Lovely rain"])
    until(lambda: [rule["id"] for rule in x.rules] == ["9"])


def test_the_stream_ends_at_its_cap(x, collection):
    x.send(*map(tweet, range(1, 6)))
    assert gather(network_feed("x", "live", "rain", 3), collection).stored == 3
    assert not x.rules
