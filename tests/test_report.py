"""The demo, the charts, the notebook's calls, and the report in a real browser."""

import csv
import json
import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pandas
import polars
import pytest
from conftest import ROOT, invoke
from playwright.sync_api import expect, sync_playwright
from test_pages.browsing import DESKTOP, MARKS, MARKUP, PHONE, WAIT_MS, Visitor

import moodline
from moodline.charts.shares import pie
from moodline.charts.times import period
from moodline.collecting.demo import fill_demo
from moodline.errors import InputError, MoodlineError, OutputError
from moodline.palette import COLOURS, colours_of
from moodline.report import Report, buckets, document_charts, samples, views
from moodline.store import Filter, Order, Store
from moodline.summaries.series import narrowed
from moodline.summaries.timeline import Step

HAPPY, ANGRY = "I love this, so happy", "I am furious and angry"
STORY = "We set out so happy and full of joy 🎉. " * 9 + "Then I was terrified of the storm. " * 9


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("demo") / "demo.db", create=True) as store:
        fill_demo(store, moodline.load("fast"))
        yield store


def picks(spec):
    layers = [layer for layer in spec["layer"] if layer.get("name", "").startswith("picks")]
    return [row for layer in layers for row in layer.get("data", spec.get("data"))["values"]]


def test_the_demo_is_marked_and_has_its_stories(demo):
    assert [info.invented for info in demo.collections()] == [True] * 5
    found = views.moments(demo.collection("Cup final"), Filter()).data.moments
    assert [one.label for one in found] == ["happiness", "anger", "fear", "surprise", "happiness"]
    assert "referee" in found[1].words
    changes = views.changes(demo.collection("Asha's year"), Filter()).data.changes
    assert [one.after > one.before for one in changes if one.label == "sadness"] == [True]
    metro = demo.collection("Metro launch")
    assert len({city.leading for city in views.places(metro, Filter()).data.places}) >= 4
    assert metro.posts(Filter(search="script")).total == 1


def test_the_demo_adds_nothing_twice_and_spares_a_users_collection(demo):
    before = {info.name: info.posts for info in demo.collections()}
    demo.delete("Statistics course")
    demo.create("Statistics course")
    assert "Statistics course" not in fill_demo(demo, moodline.load("fast"))
    assert {one.name: one.posts for one in demo.collections()} == before | {"Statistics course": 0}


def test_every_mark_leads_to_as_many_posts_as_it_says(demo):
    metro = demo.collection("Metro launch")
    since = metro.info().first.replace(tzinfo=None) + timedelta(days=2, hours=7)
    where = Filter(since=since, until=since + timedelta(days=20), zone="Asia/Kolkata")
    simple = views.distribution, views.timeline, views.moments, views.rhythm, views.places
    found = [view(metro, where) for view in simple]
    found += [views.groups(metro, by, where) for by in ("line", "hour", "weekday", "week", "month")]
    found.append(views.compare(metro, where, narrowed(where, {"fields": {"line": "Blue line"}})))
    for view in found:
        assert view.charts
        for spec in view.charts.values():
            rows = [row for row in picks(spec) if row["posts"]]
            for row in [*rows[:: len(rows) // 4 + 1], rows[-1]]:
                assert metro.posts(narrowed(where, row["filter"]), limit=0).total == row["posts"]
                assert f"{row['posts']:,}" in row["detail"]


def test_no_posts_give_no_charts(demo):
    metro, nobody = demo.collection("Metro launch"), Filter(author="nobody")
    every = views.distribution, views.timeline, views.moments, views.changes, views.rhythm
    assert [view(metro, nobody).charts for view in (*every, views.places)] == [{}] * 6
    assert views.groups(metro, "line", nobody).charts == {}
    assert views.compare(metro, Filter(), nobody).charts == {}


def dated(*times):
    return Report({"text": [HAPPY] * len(times), "time": times}, engine="fast")


def test_a_thin_bucket_is_faint_and_says_so():
    report = dated(*["2026-05-01"] * 10, *["2026-05-02"] * 9)
    full, thin = picks(report.timeline("day").spec)
    assert (full["opacity"], thin["opacity"]) == (1, 0.35)
    assert ("too few" in full["detail"], "too few" in thin["detail"]) == (False, True)


def test_times_are_drawn_by_the_chosen_clock():
    (bar,) = picks(dated("2026-05-01T20:10Z").timeline("hour", zone="Asia/Kolkata").spec)
    assert bar["title"] == "happiness, 2 May 2026, 01:00–02:00"
    assert f"{datetime.fromtimestamp((bar['from'] + bar['to']) / 2000, UTC):%d %H:%M}" == "02 01:30"


def test_a_stray_date_does_not_squeeze_the_rest():
    report = dated("1970-01-02", *[f"2026-05-{day:02}" for day in range(1, 11)] * 3)
    counts = views.timeline(report.collection, Filter()).data
    assert (counts.undated, sum(bucket.posts for bucket in counts.buckets)) == (1, 30)
    assert period(counts.buckets[0].since, counts.buckets[-1].until) == "1 May – 10 May 2026"
    assert dated("1901-01-02", "2026-05-01").changes() == []


@pytest.mark.parametrize("strays", [1, 8])
def test_distant_dates_hide_no_change_and_stop_no_summary(strays):
    days = [datetime(2026, 1, 1) + timedelta(at) for at in range(80)]
    texts = [HAPPY] * 40 + [ANGRY] * 40 + [HAPPY] * 2 * strays
    times = [*map(str, days), *["1000-01-01", "2999-12-31 23:59"] * strays]
    report = Report({"text": texts, "time": times}, engine="fast", zone="America/New_York")
    (change,) = [one for one in report.changes() if one.label == "anger"]
    assert change.since.date() == days[40].date()
    by_day = views.groups(report.collection, "day", Filter(zone="America/New_York"), limit=99).data
    first, *_, last = [(group.value, group.posts) for group in by_day.groups]
    assert (by_day.total, first, last) == (82, ("1000-01-01", strays), ("2999-12-31", strays))
    if strays == 1:
        assert len(picks(report.timeline("day").spec)) == 80


def test_the_report_says_what_it_left_out():
    Path("posts.csv").write_text(f"text,n\n{HAPPY}\nRT @ann: {HAPPY}\n,3\nฉันมีความสุขมาก\n", "utf-8")
    said = "Left out 3 of 4 posts: 1 repost, 1 in languages that the engine cannot read, 1 empty."
    assert said in invoke("report", "posts.csv", "--engine", "fast")
    Report("posts.csv", engine="fast").save("notebook.html")
    for page in ("report.html", "notebook.html"):
        assert f"<p>{said}</p>" in Path(page).read_text("utf-8")


def test_ratings_to_ten_are_charted_from_low_to_high():
    scores = ["n/a"] * 3 + [str(score) for score in range(11) for _ in range(10 + score)]
    report = Report({"text": [f"Fine, {at}" for at in range(len(scores))], "score": scores})
    bars = report.groups("score").to_dict()["layer"][0]
    assert bars["encoding"]["y"]["scale"]["domain"] == [*map(str, range(11)), "n/a"]
    report.save("report.html")
    assert "By score" in Path("report.html").read_text("utf-8")


def test_too_many_bars_are_drawn_in_longer_buckets():
    view = views.timeline(dated("2026-05-01", "2026-05-04").collection, Filter(), Step.MINUTE)
    assert len(view.data.buckets) > buckets.MOST_BARS
    assert picks(view.charts["timeline"])[0]["title"].endswith("00:00–01:00")


def test_circles_are_sized_by_area():
    cities = {"place": ["Delhi", "Bombay", "Paris", "Lyon"], "radius_km": [None, None, 20, None]}
    chart = Report({"text": [HAPPY] * 4, **cities}, engine="fast").map()
    sizes = {row["title"]: row["size"] for row in picks(chart.spec)}
    assert sizes["Delhi"] / sizes["Mumbai"] == pytest.approx(1484 / 603)
    assert sizes["Paris"] / sizes["Mumbai"] == pytest.approx(1257 / 603, abs=0.01)
    assert sizes["Lyon"] == min(sizes.values())


def test_a_models_own_label_keeps_its_colour_where_others_are_absent():
    scores = {"bored": 0, "confused": 30, "engaged": 70}
    scale = pie(scores, relative=True)["layer"][0]["encoding"]["color"]["scale"]
    assert scale["range"] == [colours_of(scores)[label] for label in ("confused", "engaged")]


def test_every_chart_saves_as_an_image(demo):
    with Report("Asha's year", db=demo.name) as asha, Report("Metro launch", db=demo.name) as metro:
        charts = [asha.swings(), metro.timeline(), metro.distribution(), metro.map()]
        charts += [metro.pie(relative=False), metro.groups("line"), metro.rhythm()]
        charts += [metro.compare({"place": "Pune"}, {"place": "Mumbai"})]
    for chart in [*charts, document_charts(STORY, engine="fast")["arc"]]:
        chart.save("chart.svg")
        image = Path("chart.svg").read_text("utf-8")
        assert len(re.findall(r'aria-label="[^"]*: [^"]*"', image)) >= len(picks(chart.spec)) > 1
        assert "currentColor" not in image
    charts[2].save("chart.PNG", width=400, dark=True)
    assert Path("chart.PNG").read_bytes()[12:20] == b"IHDR" + (800).to_bytes(4)
    assert COLOURS["anger"] in charts[2]._repr_mimebundle_()["image/svg+xml"]
    with pytest.raises(OutputError, match="png or"):
        charts[0].save("chart.gif")


@pytest.mark.parametrize(
    "posts",
    [
        lambda: [HAPPY, None, ANGRY],
        lambda: pandas.Series([HAPPY, None, ANGRY], index=[7, 3, 9]),
        lambda: pandas.DataFrame({"Review": [HAPPY, ANGRY], "code": [1, "b"]}),
        lambda: polars.DataFrame({"text": [HAPPY, ANGRY]}),
        lambda: [{"text": HAPPY}, {"text": ANGRY}],
    ],
)
def test_a_report_takes_what_a_notebook_holds(posts):
    rows = picks(Report(posts(), engine="fast").distribution().spec)
    assert {row["label"] for row in rows if row["posts"]} == {"happiness", "anger"}


def test_a_frames_index_of_times_is_used():
    frame = pandas.DataFrame({"said": [HAPPY]}, index=pandas.to_datetime(["2026-05-01 09:30"]))
    (cell,) = picks(Report(frame, engine="fast", text="said").rhythm().spec)
    assert cell["filter"] == {"weekday": 4, "hour": 9}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda report: report.timeline(), "no matching post has a time"),
        (lambda report: report.map(), "no matching post has a known place"),
        (lambda report: report.timeline("fortnight"), "No step is named"),
        (lambda report: report.pie(since="last week"), "since must be a time"),
        (lambda report: report.save("page.html", author="nobody"), "no posts that match"),
        (lambda _: Report("absent.csv"), "There is no file"),
        (lambda _: Report([" "], engine="fast"), "no post to analyse"),
    ],
)
def test_notebook_errors_name_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call(Report([HAPPY], engine="fast"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["posts.csv", "-o", "posts.csv"], "end in .html"),
        (["posts.csv", "-o", "link.html"], "is the input"),
        (["posts.csv", "-o", "absent/report.html"], "Cannot write"),
        (["posts.csv", "--author", "nobody"], "no posts that match"),
        (["absent"], "There is no file"),
    ],
)
def test_a_failed_command_loses_nothing(arguments, cause):
    Path("posts.csv").write_text(posts := f"text\n{ANGRY}\n")
    Path("report.html").write_text("earlier")
    Path("link.html").symlink_to("posts.csv")
    with pytest.raises(MoodlineError, match=cause):
        invoke("report", *arguments, "--engine", "fast")
    assert (Path("posts.csv").read_text(), Path("report.html").read_text()) == (posts, "earlier")


def test_a_report_holds_a_bounded_sample(demo, monkeypatch):
    monkeypatch.setattr(samples, "MOST_POSTS", 100)
    invoke("report", "Asha's year", "--db", demo.name, "--emotion=neutral", "--zone=Asia/Kolkata")
    data = json.loads(re.search('id="data">(.*?)</script>', Path("report.html").read_text())[1])
    assert max(sample["total"] for sample in data["samples"]) > 100
    assert all(len(one["posts"]) == min(one["total"], 2) for one in data["samples"])
    assert {post["label"] for post in data["posts"].values()} == {"neutral"}
    for cell in picks(data["charts"]["rhythm"]):
        for number in data["samples"][cell["sample"]]["posts"]:
            when = data["posts"][str(number)]["about"].removeprefix("asha · ")
            assert cell["title"].startswith(f"{datetime.strptime(when, '%d %b %Y, %H:%M'):%As, %H}")


@pytest.mark.parametrize("pool", [300, 5000])
def test_a_marks_sample_is_what_the_store_would_give(demo, monkeypatch, pool):
    monkeypatch.setattr(samples, "MOST_POSTS", pool)
    metro = demo.collection("Metro launch")
    since = metro.info().first.replace(tzinfo=None) + timedelta(days=2, hours=7)
    where = Filter(since=since, zone="Asia/Kolkata")
    bars = picks(views.timeline(metro, where).charts["timeline"])[:12]
    bars += picks(views.groups(metro, "line", where).charts["groups"])[:4]
    bars += picks(views.places(metro, where).charts["map"])[:4]
    asked = samples.Samples(metro, where)
    keys = [asked.key(bar["filter"], bar["posts"]) for bar in bars]
    given = asked.gathered()["samples"]
    for bar, key in zip(bars, keys, strict=True):
        page = metro.posts(narrowed(where, bar["filter"]), Order.SAMPLE, len(given[key]["posts"]))
        assert page.posts
        assert given[key] == {"total": page.total, "posts": [post.number for post in page.posts]}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=WAIT_MS)
    with sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as launched:
        yield launched


def reading(browser, path, **options):
    """It fails on leaving if the page met an error, ran a post's script or made any request."""
    visitor = Visitor(browser.new_page(**options), "nowhere:")
    visitor.page.set_content(Path(path).read_text("utf-8"))
    visitor.page.wait_for_selector("body[data-drawn]")
    return visitor


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    """A report in which every column that a user can fill has markup."""
    folder = tmp_path_factory.mktemp("report")
    with (folder / "posts.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "author", "time", "place", "lat", "lon", "<u>team</u>"])
        for at in range(80):
            place = ["Mumbai", 19.07, 72.88] if at % 2 else ["<b>Town</b>", 28.6, 77.2]
            text = f"{HAPPY if at % 4 else ANGRY} {MARKUP} <!-- {at}"
            time, team = f"2026-05-{at // 10 + 1:02} 09:00", f"</script>{at % 2}"
            writer.writerow([text, f'"><b>{at % 2}', time, *place, team])
    options = ["--engine", "neural", "--title", "</title><b>Posts"]
    invoke("report", folder / "posts.csv", "--output", folder / "report.html", *options)
    return folder / "report.html"


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_charts_click_through_and_markup_stays_text(browser, marked_up, viewport, scheme):
    with reading(browser, marked_up, viewport=viewport, color_scheme=scheme) as reader:
        page, charts = reader.page, reader.page.locator("[data-chart]").all()
        assert (page.title(), reader.fits()) == ("</title><b>Posts · moodline", True)
        assert len(charts) == 11
        for chart in charts:
            mark = chart.locator(MARKS).first
            datum = mark.evaluate("mark => mark.__data__.datum")
            mark.dispatch_event("click")
            expect(reader.dialog.get_by_role("heading")).to_have_text(datum["title"])
            expect(reader.dialog.get_by_role("status")).to_contain_text(f"{datum['posts']} post")
            expect(reader.dialog.locator("blockquote").first).to_contain_text(MARKUP)
            page.keyboard.press("Escape")
        page.get_by_role("button", name="furious").click()
        expect(reader.dialog.locator("blockquote")).to_have_count(20)
        expect(page.locator("b, u, img")).to_have_count(0)
        ink = page.locator("svg text").first.evaluate("text => getComputedStyle(text).color")
        assert ink == {"light": "rgb(28, 30, 35)", "dark": "rgb(236, 236, 238)"}[scheme]


def test_tooltips_keys_resizing_and_the_map(browser, marked_up):
    with reading(browser, marked_up, viewport=DESKTOP) as reader:
        page, bars = reader.page, reader.page.locator("[data-chart=distribution]")
        bars.locator(MARKS).first.hover()
        expect(bars.locator(".ml-tip")).to_have_text("happiness60 of 80 posts (75%)")
        bars.locator(".ml-chart").focus()
        for key in ["ArrowDown"] * 4 + ["Enter"]:
            page.keyboard.press(key)
        expect(reader.dialog.get_by_role("heading")).to_have_text("anger")
        reader.button("Close").click()

        city = page.locator("[data-chart=map]").get_by_label("Mumbai: 40 posts")
        for move in (lambda: reader.button("Zoom out").click(), lambda: drag(page, city)):
            before = city.get_attribute("transform")
            move()
            expect(city).not_to_have_attribute("transform", before)
        expect(reader.dialog).to_be_hidden()
        city.click()
        expect(reader.dialog.get_by_role("heading")).to_have_text("Mumbai")
        page.keyboard.press("Escape")

        page.set_viewport_size(PHONE)
        expect(bars.locator("svg")).to_have_attribute("width", re.compile(r"^30\d"))


def drag(page, mark):
    mark.hover()
    box = mark.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 60, box["y"], steps=3)
    page.mouse.up()


@pytest.mark.parametrize(("engine", "charts"), [("fast", 4), ("valence", 1)])
def test_a_file_of_texts_alone_gives_a_report(browser, engine, charts):
    invoke("report", ROOT / "examples" / "posts.csv", "--author-column=", "--engine", engine)
    with reading(browser, "report.html", viewport=PHONE) as reader:
        expect(reader.page.locator("[data-chart] svg")).to_have_count(charts)
        expect(reader.page.locator("main")).to_contain_text("UNACCEPTABLE")
        assert reader.fits()


def test_a_document_gives_its_arc(browser):
    Path("story.md").write_text(STORY, "utf-8")
    invoke("report", "story.md", "--engine", "fast")
    with reading(browser, "report.html") as reader:
        reader.page.locator("[data-chart=arc]").locator(MARKS).last.click()
        expect(reader.dialog.locator("blockquote")).to_have_text(
            "Then I was terrified of the storm."
        )
        expect(reader.dialog.get_by_role("heading")).to_contain_text("fear")
