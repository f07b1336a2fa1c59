# ruff: noqa: F811
import time

import pytest
from conftest import invoke
from services import (  # noqa: F401
    HANG_UP,
    TOKEN,
    Bluesky,
    Jetstream,
    collection,
    commit,
    gather,
    gathering,
    held,
    offline,
    skeet,
    until,
)

from moodline.errors import ServiceError
from moodline.sources.networks.choice import network_feed

pytestmark = pytest.mark.usefixtures("offline")


@pytest.fixture
def bluesky(offline, monkeypatch):
    with Bluesky({"asha": [skeet(n) for n in range(250)]}) as server:
        monkeypatch.setenv("MOODLINE_BLUESKY_URL", server.url)
        monkeypatch.setenv("MOODLINE_BLUESKY_LOGIN_URL", server.url)
        yield server


@pytest.fixture
def jetstream(bluesky, monkeypatch):
    with Jetstream() as server:
        monkeypatch.setenv("MOODLINE_JETSTREAM_URL", server.url)
        yield server


def test_later_runs_fetch_what_is_new_and_then_what_the_cap_left(bluesky):
    command = ("collect", "bluesky", "--user", "@asha.example", "--engine", "fast", "--into", "a")
    assert invoke(*command, "--cap", 120) == "a: 120 stored.\n"
    bluesky.feeds["asha"] += map(skeet, range(250, 255))
    assert invoke(*command) == "a: 135 stored.\n"
    bluesky.requests.clear()
    assert invoke(*command) == "a: 0 stored.\n"
    assert len(bluesky.requests) == 1


def test_reposts_and_odd_posts_do_not_spoil_a_page(bluesky, collection):
    reason = {"$type": "app.bsky.feed.defs#reasonRepost", "indexedAt": "2026-02-01T00:00:00Z"}
    future, malformed = skeet(2), skeet(3)
    future["post"]["record"]["createdAt"] = "2999-01-01T00:00:00Z"
    malformed["post"]["record"]["text"] = 7
    bluesky.feeds["asha"] = [future, malformed]
    assert gather(network_feed("bluesky", "user", "asha.example"), collection).empty == 1
    bluesky.feeds["asha"] += [skeet(4), skeet(1, "ravi") | {"reason": reason}]
    counts = gather(network_feed("bluesky", "user", "asha.example"), collection)
    assert counts.sentence() == "1 stored, 1 repost"
    assert [moment.year for moment in held(collection, "time")] == [2026, 2026]


def test_an_account_that_asks_to_be_hidden_loses_the_posts_held(bluesky, collection):
    gather(network_feed("bluesky", "user", "asha.example", 10), collection)
    bluesky.hidden.add("asha")
    counts = gather(network_feed("bluesky", "user", "asha.example", 20), collection)
    assert (counts.private, counts.deleted, held(collection)) == (20, 10, [])


def test_followed_accounts_share_the_cap_and_one_that_is_gone_is_passed_over(bluesky, collection):
    bluesky.feeds |= {name: [skeet(n, name) for n in range(50)] for name in ("bo", "cy")}
    bluesky.feeds |= {"gone": None}
    news = []
    gather(network_feed("bluesky", "following", "asha.example", 30), collection, tell=news.append)
    assert held(collection, "author") == ["cy.example"] * 15 + ["bo.example"] * 15
    assert "Profile not found" in news[0]


def test_search_logs_in_and_renews_its_session(bluesky, collection, monkeypatch):
    with pytest.raises(ServiceError, match="BLUESKY_HANDLE and BLUESKY_APP_PASSWORD in the env"):
        network_feed("bluesky", "search", "rain")
    monkeypatch.setenv("BLUESKY_HANDLE", "me.example")
    monkeypatch.setenv("BLUESKY_APP_PASSWORD", "wrong")
    with pytest.raises(ServiceError, match=r"Invalid password.*Check BLUESKY_HANDLE"):
        gather(network_feed("bluesky", "search", "rain"), collection)
    monkeypatch.setenv("BLUESKY_APP_PASSWORD", TOKEN)
    bluesky.faults = [None, None, (400, {"error": "ExpiredToken", "message": "Token has expired"})]
    assert gather(network_feed("bluesky", "search", "rain"), collection).stored == 250
    assert len(bluesky.asked("refreshSession")) == 1


def test_limits_faults_and_short_pages_are_got_past(bluesky, collection):
    limit = (429, {"error": "RateLimitExceeded"}, {"RateLimit-Reset": str(int(time.time()))})
    bluesky.faults = [limit, HANG_UP, (502, b"<html>"), (200, {"feed": [], "cursor": "250"})]
    assert gather(network_feed("bluesky", "user", "asha.example"), collection).stored == 250


@pytest.mark.parametrize(("kind", "value"), [("user", "asha.example"), ("live", "")])
def test_a_service_that_never_answers_is_given_up_on(collection, kind, value):
    with pytest.raises(ServiceError, match="Cannot reach"):
        gather(network_feed("bluesky", kind, value), collection)


def test_the_stream_filters_and_follows_deletions_edits_and_hiding(jetstream, bluesky, collection):
    bluesky.hidden.add("shy")
    with gathering(network_feed("bluesky", "live", "rain #tea"), collection) as result:
        jetstream.send(commit(1, "Rain, at last"), commit(2, "Late train"), {"did": 1})
        jetstream.send(commit(3, "rain", "shy"), commit(4, "Good #tea"), commit(5, "rain!", "bo"))
        until(lambda: held(collection) == ["Rain, at last", "Good #tea", "rain!"])
        assert held(collection, "author") == ["asha.example", "asha.example", "bo.example"]
        hiding = commit(6, "", "bo", "update")
        hiding["commit"]["collection"] = "app.bsky.actor.profile"
        hiding["commit"]["record"] = {"labels": {"values": [{"val": "!no-unauthenticated"}]}}
        jetstream.send(commit(1, operation="delete"), hiding, commit(7, "more rain", "bo"))
        jetstream.send(commit(4, "Bad #tea", operation="update"))
        until(lambda: held(collection) == ["Bad #tea"])
    assert result[0].edited == 1
    assert result[0].private + result[0].deleted == 4


def test_the_stream_resumes_a_little_early_in_this_run_and_the_next(jetstream, collection):
    jetstream.send(commit(10, "one"), HANG_UP, commit(10, "one"), commit(11, "two"))
    with gathering(network_feed("bluesky", "live"), collection):
        until(lambda: held(collection) == ["one", "two"])
    until(lambda: not jetstream.listeners)
    with gathering(network_feed("bluesky", "live"), collection):
        until(lambda: len(jetstream.requests) == 3)
        jetstream.send({"did": "did:plc:asha", "time_us": 2 * 10**15, "account": {"active": False}})
        until(lambda: not held(collection))
    cursors = [asked.get("cursor", [""])[0][8:10] for asked in jetstream.requests]
    assert cursors == ["", "05", "06"]


def test_posts_already_held_do_not_use_up_a_streams_cap(jetstream, bluesky, collection):
    gather(network_feed("bluesky", "user", "asha.example", 2), collection)
    jetstream.send(*(commit(n, f"post {n}") for n in range(248, 254)))
    counts = gather(network_feed("bluesky", "live", "", 3), collection)
    assert counts.sentence() == "3 stored, 2 duplicates"
