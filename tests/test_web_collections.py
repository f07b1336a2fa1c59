import csv
import io
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import pytest
import schemathesis
from conftest import invoke
from databases import KINDS, empty_database
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks
from services import TOKEN, Bluesky, X, skeet, tweet
from serving import events, eventually, ok, serve

from moodline.emotionml.reader import read_emotions

TABLE = (
    "text,author,date,city,Rating (1=poor)\n"
    "I love the new trains,ann,2026-01-05 09:00,Bombay,5\n"
    "I am so scared of the tunnel,bo,2026-01-06 23:00,Pune,a=b\n"
    "=I AM FURIOUS <b>,ann,2026-01-20 10:00,Pune,1\n"
)


@pytest.fixture(scope="module")
def networks():
    with Bluesky({"asha": [skeet(n) for n in range(5)]}) as bluesky, X([tweet(1)]) as x:
        yield bluesky, x


@pytest.fixture(scope="module", params=KINDS)
def database(request, tmp_path_factory):
    with empty_database(request.param, tmp_path_factory.mktemp("served")) as db:
        yield db


@pytest.fixture(scope="module")
def server(networks, database):
    env = {"MOODLINE_BLUESKY_URL": networks[0].url, "MOODLINE_X_URL": networks[1].url}
    with serve(
        "--engine", "fast", "--demo", db=database, env=env | {"X_BEARER_TOKEN": TOKEN}
    ) as up:
        yield up
        assert "Traceback" not in up.log


@pytest.fixture
def name():
    return f"Año “{uuid4().hex[:8]}” 100%?"


@pytest.fixture
def path(name):
    return f"/v1/collections/{quote(name)}"


@pytest.fixture
def filled(server, path):
    job = server.finished(ok(upload(server, path, TABLE)))
    assert (job["state"], job["seen"], job["total"], job["added"]) == ("done", 3, 3, 3)
    return lambda part="", **query: ok(server.client.get(path + part, params=query))


def upload(server, path, content, **query):
    return server.client.post(f"{path}/upload", params={"name": "a.csv"} | query, content=content)


def add(server, path, *posts):
    return server.client.post(f"{path}/posts", json={"posts": posts})


def texts(page):
    return [post["text"] for post in page["posts"]]


def test_an_upload_is_a_collection_to_filter(server, path, filled):
    assert (filled()["posts"], filled()["icons"]["fear"]) == (3, "😨")
    love, scared, furious = texts(filled("/posts", order="oldest"))
    for query, expected in [
        ({"emotion": "fear", "author": ""}, [scared]),
        ({"author": "ann", "since": "2026-01-06"}, [furious]),
        ({"place": "Mumbai"}, [love]),
        ({"search": "TUNN*"}, [scared]),
        ({"hour": 4, "zone": "Asia/Kolkata"}, [scared]),
        ({"field": "Rating (1=poor)=a=b"}, [scared]),
        ({"limit": 1, "offset": 2}, [love]),
    ]:
        assert texts(filled("/posts", **query)) == expected
    again = server.finished(ok(upload(server, path, TABLE)))
    assert again["message"] == "0 stored, 3 duplicates."


@pytest.mark.parametrize(
    ("query", "cause"),
    [("emotoin=fear", "emotoin"), ("zone=Mars", "Mars"), ("field=a", "NAME=VALUE")],
)
def test_a_wrong_filter_is_refused_not_ignored(server, query, cause):
    reply = server.client.get(f"/v1/collections/Cup final/posts?{query}")
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)


def test_a_bad_upload_names_the_parameter_that_mends_it_and_leaves_nothing(server, path):
    table = "said,date\nI love it,01/02/2026\n"
    assert "Choose one with column." in upload(server, path, table).json()["detail"]
    assert "date_order day-first" in upload(server, path, table, column="said").json()["detail"]
    assert "encoding" in upload(server, path, table, encoding="hex").json()["detail"]
    assert server.client.get(path).status_code == 404
    server.finished(ok(upload(server, path, table, column="said", date_order="day-first")))
    assert ok(server.client.get(path))["first"] == "2026-02-01T00:00:00Z"


def test_an_upload_can_keep_reposts(server, path):
    table = "text\nRT @ann: I love it\nI hate it\n"
    job = server.finished(ok(upload(server, path, table)))
    assert (job["added"], " keep_reposts " in " ".join(job["notes"])) == (1, True)
    assert server.finished(ok(upload(server, f"{path}2", table, keep_reposts=True)))["added"] == 2


def test_summaries_count_the_filtered_posts(server, path, filled):
    assert filled("/distribution", author="bo")["data"]["emotions"]["fear"] == 1
    weeks = filled("/timeline", step="week")["data"]["buckets"]
    assert [week["posts"] for week in weeks] == [2, 0, 1]
    places = filled("/places")["data"]["places"]
    assert [(place["name"], place["posts"]) for place in places] == [("Pune", 2), ("Mumbai", 1)]
    assert [g["value"] for g in filled("/groups", by="author", limit=1)["data"]["groups"]] == [
        "ann"
    ]
    assert [one["posts"] for one in filled("/friends")["data"]["authors"]] == [2, 1]
    assert sum(cell["posts"] for cell in filled("/rhythm", place="Pune")["data"]["cells"]) == 2
    sides = {"first": {"fields": {"Rating (1=poor)": "5"}}, "second": {"author": "bo"}}
    compared = ok(server.client.post(f"{path}/compare", json=sides))
    assert compared["data"]["emotions"]["fear"]["value"] == 1


def test_the_demo_has_something_for_each_view(server):
    def view(name, part):
        return ok(server.client.get(f"/v1/collections/{name}/{part}"))

    listed = ok(server.client.get("/v1/collections"))["collections"]
    assert sum(one["invented"] for one in listed) == 5
    assert view("Cup final", "moments")["data"]["moments"]
    assert view("Asha's year", "changes")["data"]["changes"]
    assert view("Metro launch", "topics")["data"]["topics"][0]["words"]
    assert "map" in view("Metro launch", "places")["charts"]


def test_exports_are_safe_downloads(server, name, path, filled):
    table = server.client.get(f"{path}/export", params={"author": "ann"})
    assert table.headers["content-disposition"].endswith(f"UTF-8''{quote(name)}.csv")
    rows = list(csv.DictReader(io.StringIO(table.text)))
    assert [row["text"] for row in rows] == ["I love the new trains", "'=I AM FURIOUS <b>"]
    emotions = read_emotions(server.client.get(f"{path}/export?format=emotionml").content)
    assert (emotions[1].experienced_by, emotions[1].time) == ("bo", 1767740400)
    assert list(emotions[1].categories) == ["fear"]
    report = server.client.get(f"{path}/report")
    assert report.headers["content-disposition"].startswith("attachment")
    assert "FURIOUS" in report.text


def test_a_forum_keeps_tags_and_corrections(server, name, path):
    ok(server.client.post("/v1/collections", json={"name": name, "kind": "forum"}))
    assert server.client.post("/v1/collections", json={"name": name}).status_code == 422
    refused = add(server, path, {"text": "fine"}, {"text": "so scary", "emotion": "joy"})
    assert (refused.status_code, ok(server.client.get(path))["posts"]) == (422, 0)

    posts = [{"text": "so scary", "emotion": "surprise"}, {"text": "I love it"}, {"text": "meh ok"}]
    tagged, loved, _ = ok(add(server, path, *posts))["posts"]
    assert (tagged["emotion"], tagged["correction"]["engine_emotion"]) == ("surprise", "fear")
    queue = ok(server.client.get(f"{path}/review"))["posts"]
    assert [post["surety"] for post in queue] == sorted(post["surety"] for post in queue)
    assert len(queue) == 2

    correction = f"{path}/posts/{loved['number']}/correction"
    ok(server.client.put(correction, json={"emotion": "anger"}))
    assert texts(ok(server.client.get(f"{path}/posts?emotion=anger&corrected=1"))) == ["I love it"]
    training = csv.DictReader(io.StringIO(server.client.get(f"{path}/corrections").text))
    assert {row["text"]: row["label"] for row in training} == {
        "so scary": "surprise",
        "I love it": "anger",
    }
    assert ok(server.client.put(correction, json={}))["emotion"] == "happiness"


def test_ingest_counts_what_it_leaves_out(server, path):
    first = {"id": "1", "text": "I love it", "time": None, "place": "Bengaluru, India"}
    added = ok(add(server, path, first, first, {"text": None}, {"text": "ฉันเหนื่อยมากกับการรอคอย"}))
    assert [added["counts"][n] for n in ("duplicates", "empty", "other_language")] == [1, 1, 1]
    (post,) = added["posts"]
    assert (post["time"], post["place"], round(post["latitude"])) == (None, "Bengaluru", 13)
    assert ok(add(server, path, first))["posts"] == []


def test_posts_authors_and_collections_can_be_deleted(server, path, filled):
    post = f"{path}/posts/{filled('/posts', author='bo')['posts'][0]['number']}"
    ok(server.client.delete(post))
    assert server.client.get(post).status_code == 404
    ok(add(server, path, {"text": "I love it", "author": "a/b"}))
    assert ok(server.client.delete(f"{path}/authors/a%2Fb")) == {"posts": 1}
    assert ok(server.client.delete(path)) == {"posts": 2}
    assert server.client.get(path).status_code == 404


def test_the_live_feed_follows_another_process_and_resumes(server, database, name, path):
    ok(add(server, path, {"text": "before the stream"}))
    with events(server.client, f"{path}/events") as stream:
        Path("more.csv").write_text("text\nfrom the command\n")
        invoke("collect", "file", "more.csv", "--into", name, "--db", database, "--engine", "fast")
        kind, data, last = next(stream)
    assert (kind, texts(data)) == ("posts", ["from the command"])
    ok(add(server, path, {"text": "while away\n\ndata: \u2028"}))
    with events(server.client, f"{path}/events", **{"Last-Event-ID": last}) as stream:
        assert texts(next(stream)[1]) == ["while away\n\ndata: \u2028"]


def collect(server, path, /, **wish):
    return server.client.post(f"{path}/collect", json=wish)


def test_a_collection_starts_from_a_user_name(server, path):
    wish = {"network": "bluesky", "kind": "user"}
    job = server.finished(ok(collect(server, path, **wish, value="asha.example")))
    assert (job["state"], job["added"], ok(server.client.get(path))["kind"]) == (
        "done",
        5,
        "person",
    )
    failed = server.finished(ok(collect(server, path, **wish, value="nobody.example")))
    assert (failed["state"], "not found" in failed["message"]) == ("failed", True)
    assert ok(server.client.get("/v1/jobs", params={"collection": job["collection"]}))["jobs"] == [
        failed,
        job,
    ]


def test_x_shows_its_cap_before_anything_is_bought(server, networks, path):
    wish = {"network": "x", "kind": "cities", "value": "pune, Agra", "limit": 40}
    networks[1].requests.clear()
    assert "40" in " ".join(ok(server.client.post("/v1/networks/plan", json=wish))["notes"])
    assert networks[1].requests == []
    assert server.finished(ok(collect(server, path, **wish)))["state"] == "done"
    assert len({query["query"] for query in networks[1].asked("/recent")}) == 2


def test_a_live_collector_stops_when_asked_and_keeps_its_posts(server, networks, path):
    job = ok(collect(server, path, network="x", kind="live", value="rain"))
    networks[1].send(tweet(5))
    eventually(lambda: ok(server.client.get(f"/v1/jobs/{job['id']}"))["added"])
    ok(server.client.delete(f"/v1/jobs/{job['id']}"))
    assert (server.finished(job)["state"], ok(server.client.get(path))["posts"]) == ("stopped", 1)


def test_a_request_gives_no_server_and_no_secret(server, networks, path):
    listed = {one["name"]: one for one in ok(server.client.get("/v1/networks"))["networks"]}
    assert listed["bluesky"]["missing"]["search"] == ["BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD"]
    lacking = collect(server, path, network="bluesky", kind="search", value="rain")
    assert "BLUESKY_HANDLE" in lacking.json()["detail"]
    wish = {"network": "mastodon", "kind": "hashtag", "value": "rain", "server": networks[0].url}
    assert collect(server, path, **wish).status_code == 422
    assert server.client.get(path).status_code == 404


@pytest.mark.parametrize("database", ["sqlite"], indirect=True, scope="module")
def test_schemathesis_finds_no_fault(server, name, path, filled):
    """Each route gets right and wrong requests, mostly for a collection and a room that exist."""
    schema = schemathesis.openapi.from_dict(ok(server.client.get("/openapi.json")))
    operations = [result.ok() for result in schema.get_all_operations()]
    operations = [one for one in operations if not one.path.endswith("/events")]
    assert len(operations) > 45
    known = {"name": quote(name), "collection": quote(name)}
    known["room"] = ok(server.client.post("/v1/rooms", json={"title": "Fuzzed"}))["id"]
    known["number"] = filled("/posts")["posts"][0]["number"]
    wanted = [not_a_server_error, checks.status_code_conformance, checks.content_type_conformance]

    succeeded = set()

    for operation in sorted(operations, key=lambda one: one.method.upper() == "DELETE"):

        @settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(
            st.one_of([operation.as_strategy(mode) for mode in GenerationMode]), st.integers(0, 5)
        )
        def answers(case, roll):
            if case.path_parameters and roll < 5:
                case.path_parameters |= {n: known[n] for n in known.keys() & case.path_parameters}
            reply = case.call_and_validate(
                server.url, checks=[*wanted, checks.response_schema_conformance], timeout=120
            )
            if reply.status_code < 300:
                succeeded.add(case.operation.label)
            for job in ok(server.client.get("/v1/jobs"))["jobs"]:
                if job["state"] == "running":
                    ok(server.client.delete(f"/v1/jobs/{job['id']}"))

        answers()
    assert len(succeeded) > len(operations) / 2
