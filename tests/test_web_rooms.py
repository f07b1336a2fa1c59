"""Rooms, on a server that other devices could reach, and so the token and the keys too."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
import segno
from services import Twitch, said
from serving import events, eventually, ok, serve

from moodline.emotionml.vocabularies import NAMESPACE, STANDARD
from moodline.web import limits
from moodline.web.address import Address

FORUM = "https://forum.example"
HAPPY, SCARED = "I am so happy, this is wonderful!", "I am terrified, this is horrible"


@pytest.fixture(scope="module")
def twitch():
    with Twitch() as chat:
        yield chat


@pytest.fixture(scope="module")
def server(twitch):
    options = ("--engine", "fast", "--host", "0.0.0.0", "--allow-origin", f"{FORUM.upper()}/")
    with serve(*options, env={"MOODLINE_TWITCH_URL": twitch.url}) as running:
        yield running
        assert running.log.count(running.token) == 1
        assert "Traceback" not in running.log


@pytest.fixture
def room(server):
    return opened(server)


def opened(server, **settings):
    room = ok(server.client.post("/v1/rooms", json={"title": "Q/A", "seconds": 600} | settings))
    keys = {
        f"{name}_key": parse_qs(urlsplit(room[f"{name}_url"]).fragment)["key"][0]
        for name in ("join", "overlay")
    }
    return SimpleNamespace(**room, **keys, path=f"/v1/rooms/{room['id']}")


def bearing(key):
    return {"Authorization": f"Bearer {key}"}


def join(server, room):
    return ok(server.client.post(f"{room.path}/participants", headers=bearing(room.join_key)))[
        "key"
    ]


def say(server, room, key, text, **more):
    body = {"text": text, **more}
    return server.client.post(f"{room.path}/messages", json=body, headers=bearing(key))


def mood_when(server, room, **wanted):
    def reached():
        mood = ok(server.client.get(f"{room.path}/mood"))
        return wanted.items() <= mood.items() and mood

    return eventually(reached)


def faces(*emotions):
    """Each is (who, pleasure, attributes)."""
    inner = "".join(
        f'<emotion expressed-through="face" {more}><dimension name="pleasure" value="{value}"/>'
        f'<reference role="experiencedBy" uri="{who}"/></emotion>'
        for who, value, more in emotions
    )
    root = f'xmlns="{NAMESPACE}" version="1.0" dimension-set="{STANDARD}pad-dimensions"'
    return f"<emotionml {root}>{inner}</emotionml>"


def routes(server, room):
    """Every route of the API, for this room."""
    for path, methods in ok(server.client.get("/openapi.json"))["paths"].items():
        filled = path.format(room=room.id, name="a", collection="a", number=1, job="a", author="a")
        if path.startswith("/v1/") and path != "/v1/session":
            yield from ((method.upper(), filled) for method in methods)


def test_a_missing_body_is_named(server):
    assert "has no body" in server.client.post("/v1/rooms").json()["detail"]


def test_each_key_opens_only_its_own_routes(server, room):
    def opens(key):
        with server.stranger(key) as client:
            for method, path in routes(server, room):
                with client.stream(method, path) as reply:
                    if reply.status_code not in (401, 403):
                        yield path.removeprefix(room.path)

    participant, other = join(server, room), opened(server)
    for key, expected in [
        (None, []),
        (server.token[:-1], []),
        (room.join_key, ["/participants"]),
        (participant, ["/messages", "/emotionml"]),
        (room.sensor_key, ["/emotionml"]),
        (room.overlay_key, ["/mood", "/events"]),
        (ok(server.client.get("/v1/server"))["suggest_key"], ["/v1/suggest"]),
        (join(server, other), []),
        (other.overlay_key.replace(other.id, room.id), []),
        (participant.replace("participant", "operator"), []),
    ]:
        assert list(opens(key)) == expected


def test_a_browser_swaps_the_token_for_a_cookie(server):
    with server.stranger() as browser:
        assert ok(browser.get("/v1/session")) == {"signed_in": False}
        assert browser.get("/").is_success and browser.get("/health").is_success
        assert browser.post("/v1/session", json={"token": "é"}).status_code == 401
        cookie = browser.post("/v1/session", json={"token": server.token}).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=strict" in cookie and server.token not in cookie
        assert ok(browser.get("/v1/session")) == {"signed_in": True}
        from_afar = browser.get("/v1/rooms", headers={"Origin": "http://127.0.0.1:1"})
        assert (browser.get("/v1/rooms").status_code, from_afar.status_code) == (200, 403)


def test_a_listed_site_can_ask_for_suggestions(server):
    key = ok(server.client.get("/v1/server"))["suggest_key"]
    with server.stranger() as browser:
        asking = {"Access-Control-Request-Method": "POST"}
        asking["Access-Control-Request-Headers"] = "authorization,content-type"
        assert browser.options("/v1/suggest", headers=asking | {"Origin": FORUM}).is_success
        assert browser.options("/v1/suggest", headers=asking | {"Origin": f"{FORUM}.org"}).is_error
        headers = {"Origin": FORUM} | bearing(key)
        reply = browser.post("/v1/suggest", json={"text": SCARED}, headers=headers)
    assert (ok(reply)["emotion"], reply.headers["access-control-allow-origin"]) == ("fear", FORUM)


def test_links_use_an_address_that_others_can_reach(server, room):
    by_name = {"Host": "lectern.example:8000"}
    link = ok(server.client.get(room.path, headers=by_name))["join_url"]
    assert link == f"http://lectern.example:8000/join.html#room={room.id}&key={room.join_key}"
    code = server.client.get(f"{room.path}/qr.svg", headers=by_name).text
    assert segno.make_qr(link).svg_inline(omitsize=True).partition(' d="')[2][:200] in code
    assert "0.0.0.0" not in room.join_url
    tunnelled = Address("127.0.0.1", 8000, "https://talk.example")
    assert (tunnelled.local_only, tunnelled.shared_url("localhost")) == (
        False,
        "https://talk.example",
    )


def test_one_loud_participant_counts_once(server, room):
    loud, quiet = join(server, room), join(server, room)
    assert ok(say(server, room, loud, SCARED)) == {"emotion": "fear"}
    assert ok(say(server, room, quiet, HAPPY)) == {"emotion": "happiness"}
    before = mood_when(server, room, messages=2)
    for _ in range(20):
        ok(say(server, room, loud, SCARED))
    after = mood_when(server, room, messages=22, voices=2)
    assert after["valence"] == pytest.approx(before["valence"], abs=1e-3)
    assert after["shares"] == pytest.approx(before["shares"], abs=1e-3)
    assert say(server, room, loud, SCARED, participant="another").status_code == 403


def test_a_participant_is_limited_and_a_resent_message_counts_once(server, room):
    key, other = join(server, room), join(server, room)
    a_whole_turn = faces(*[("me", 1, "")] * limits.MOST_MESSAGES_A_TURN)

    def one_too_many():
        server.client.post(f"{room.path}/emotionml", content=a_whole_turn, headers=bearing(key))
        return (reply := say(server, room, key, HAPPY, id="same")).is_error and reply

    for _ in range(2):
        ok(say(server, room, key, HAPPY, id="same"))
    refused = eventually(one_too_many)
    assert (refused.status_code, "50 messages" in refused.text) == (429, True)
    ok(say(server, room, other, HAPPY, id="same"))
    assert ok(server.client.get(f"/v1/collections/{room.collection}"))["posts"] == 2


def test_emotionml_is_merged_by_participant_and_time(server, room):
    def merge(key, *emotions):
        path = f"{room.path}/emotionml"
        return server.client.post(path, content=faces(*emotions), headers=bearing(key))

    ok(say(server, room, server.token, HAPPY, participant="ann"))
    alone = mood_when(server, room, voices=1)["valence"]
    now = f'start="{int(time.time() * 1000)}"'
    merged = merge(room.sensor_key, ("ann", 0, now), ("ann", 0, ""), ("bo", 1, 'start="1000"'))
    assert ok(merged) == {"merged": 2, "outside_window": 1, "unusable": 0}
    together = mood_when(server, room, voices=1, modalities={"text": 1, "face": 1})
    assert -1 < together["valence"] < 0 < alone
    ok(merge(join(server, room), ("x", 1, ""), ("y", 1, ""), ("z", 1, "")))
    mood_when(server, room, voices=2)
    assert "0 to 1" in merge(room.sensor_key, ("ann", 2, "")).json()["detail"]


def test_the_mood_fades_when_the_room_falls_quiet(server):
    room = opened(server, seconds=1)
    with events(server.client, f"{room.path}/events") as stream:
        ok(say(server, room, server.token, HAPPY))
        moods = (data for kind, data, _ in stream if kind == "mood")
        assert next(mood for mood in moods if mood["voices"])["emotion"] == "happiness"
        assert next(mood for mood in moods if not mood["voices"])["valence"] is None
    assert ok(server.client.get(f"{room.path}/history"))["moods"]


def test_an_overlay_sees_the_mood_and_no_words_until_the_room_closes(server, room):
    with server.stranger() as browser:
        ok(browser.post("/v1/session", json={"token": room.overlay_key}))
        assert browser.get("/v1/rooms").status_code == 401
        with events(browser, f"{room.path}/events", **{"Last-Event-ID": "0"}) as stream:
            ok(say(server, room, server.token, SCARED))
            mood_when(server, room, messages=1)
            ok(server.client.delete(room.path))
            kinds = [kind for kind, _, _ in stream]
    assert (set(kinds), kinds[-1]) == ({"mood", "closed"}, "closed")
    assert say(server, room, server.token, HAPPY).status_code == 404
    assert ok(server.client.get(f"/v1/collections/{room.collection}"))["posts"] == 1


def heard(stream, count):
    """The next messages' texts, and the id of the event that brought the last."""
    found = []
    for kind, data, last in stream:
        found += [one["text"] for one in data["messages"]] if kind == "messages" else []
        if len(found) >= count:
            return found, last
    raise AssertionError(found)


def test_many_viewers_miss_nothing_of_many_speakers(server, room):
    sent = [f"I love slide {number}" for number in range(200)]
    with ExitStack() as stack, ThreadPoolExecutor(20) as pool:
        streams = [
            stack.enter_context(events(server.client, f"{room.path}/events")) for _ in range(50)
        ]
        list(
            pool.map(lambda text: ok(say(server, room, server.token, text, participant=text)), sent)
        )
        for stream in streams:
            assert sorted(heard(stream, len(sent))[0]) == sorted(sent)
    mood_when(server, room, voices=200, emotion="happiness")


def test_a_chat_channel_feeds_the_room(server, twitch, room):
    wish = {"network": "twitch", "value": "chan"}
    job = ok(server.client.post(f"{room.path}/feeds", json=wish))
    twitch.send(said(1, SCARED))
    mood_when(server, room, emotion="fear")
    ok(server.client.delete(room.path))
    assert server.finished(job)["state"] == "stopped"


def test_a_room_and_its_stream_resume_after_a_crash(tmp_path):
    same = {"db": tmp_path / "rooms.db", "env": {"MOODLINE_TOKEN": "a lasting token"}}
    with serve("--engine", "fast", **same) as first:
        room = opened(first)
        key = join(first, room)
        with events(first.client, f"{room.path}/events") as stream:
            ok(say(first, room, key, "before the drop"))
            _, last = heard(stream, 1)
        ok(say(first, room, key, "during the drop"))
        first.process.kill()
    with (
        serve("--engine", "fast", **same) as second,
        events(second.client, f"{room.path}/events", **{"Last-Event-ID": last}) as stream,
    ):
        ok(say(second, room, key, "after the drop"))
        assert heard(stream, 2)[0] == ["during the drop", "after the drop"]
        with events(second.client, f"{room.path}/events", **{"Last-Event-ID": "0"}) as whole:
            assert heard(whole, 3)[0][0] == "before the drop"
        second.process.send_signal(signal.SIGINT)
        assert "closed" not in [kind for kind, _, _ in stream]
        second.process.wait()
        assert second.log.endswith("Ctrl+C stops it.\n") and "lasting" not in second.log
