from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodline.sources.posts.cities import INDIAN_CITIES
from moodline.sources.posts.places import degrees, locate, town_named
from moodline.sources.times import UnknownZoneError, readings

AFTERNOON = """
2026-01-25T14:30:00Z | 2026-01-25 14:30 | 2026-01-25T20:00:00+05:30 | 2026-01-25 09:30:00 -0500
2026-01-25 14:30:00 UTC | 2026-01-25T14:30:00.000000000Z | 2026/01/25 14:30 | 2026.1.25 14.30.00
2026-01-25T15:30:00+01:00[Europe/Paris] | 2026-01-25 20:00 Asia/Kolkata | 2026-01-25 2:30 PM
25/01/2026 14:30 | 1/25/2026 2:30:00 PM | 25.01.26, 14:30 | 25-01-2026 14h30
1/25/26, 2:30\u202fp.m.
25 Jan 2026 14:30 | January 25th, 2026 at 2:30pm | 25-JAN-26 14:30:00 | 2:30 PM · Jan 25, 2026
Sun Jan 25 14:30:00 +0000 2026 | Sun, 25 Jan 2026 09:30:00 EST | Sun Jan 25 06:30:00 PST 2026
Sun Jan 25 2026 20:00:00 GMT+0530 (India Standard Time) | 2026/01/25 8:00:00 PM GMT+5:30
25/Jan/2026:14:30:00 +0000 | 14:30 25/01/2026 | Sunday 25/01/2026 14:30 | 2026年1月25日 14:30
25. 1. 2026 14:30 | 25.01.2026 14:30 Uhr | 2026-01-25 14:30:00 +0000 UTC | 2026-01-25 - 14:30
1769351400 | 1769351400.0 | 1769351400000 | 1769351400000000 | 1769351400000000000 | 1.7693514E+09
46047.6041666667 | 46047,6041666667 | 20260125143000 | 202601251430 | 20260125T143000Z
"""


@pytest.mark.parametrize(
    "cell", [c for row in AFTERNOON.strip().split("\n") for c in row.split("|")]
)
def test_every_spelling_of_one_moment(cell):
    assert set(readings(cell)) - {None} == {datetime(2026, 1, 25, 14, 30, tzinfo=UTC)}


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("2026-1-2", "2026-01-02 00:00"),
        ("2026/01/02 12:05 AM", "2026-01-02 00:05"),
        ("2 January 2026, 12 pm", "2026-01-02 12:00"),
        ("20260102", "2026-01-02 00:00"),
        ("46024", "2026-01-02 00:00"),
        ("Jan 2026", "2026-01-01 00:00"),
        ("Tue 13.01.26 9:05", "2026-01-13 09:05"),
    ],
)
def test_dates_that_have_one_reading(cell, meant):
    assert {f"{moment:%F %R}" for moment in readings(cell) if moment} == {meant}


@pytest.mark.parametrize(
    "cell", ["10:30", "5 Jan", "2026", "12", "1.77E+12", "31/31/2026", "maybe", "2026-01-25 25:00"]
)
def test_what_is_no_date_is_not_made_one(cell):
    assert readings(cell) == (None, None)


def test_the_given_zone_places_only_times_without_one():
    india = ZoneInfo("Asia/Kolkata")
    cells = ("2026-01-25 20:00", "25 Jan 2026 20:00 IST", "2026-01-25T14:30Z", 1769351400)
    assert {readings(cell, india)[0].timestamp() for cell in cells} == {1769351400}


@given(st.lists(st.sampled_from([*"0129 :-/.+TZ²٣", "2026", "jan", "pm", "GMT", "A/b", "99"])))
def test_no_cell_breaks_the_readers(pieces):
    with suppress(UnknownZoneError):
        assert all(moment is None or moment.astimezone(UTC) for moment in readings("".join(pieces)))
    assert abs(degrees("".join(pieces), 90) or 0) <= 90


@pytest.mark.parametrize("cell", ["-12.5", "-12,5", "−12.5", "12.5 S", "12°30′S", "S 12° 29' 60\""])
def test_spellings_of_a_latitude(cell):
    assert degrees(cell, 90) == pytest.approx(-12.5)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Bombay", "Mumbai"),
        ("मुंबई", "Mumbai"),
        ("Bengaluru, India", "Bengaluru"),
        ("bangalore india 🇮🇳", "Bengaluru"),
        ("Calcutta", "Kolkata"),
        ("New Delhi", "New Delhi"),
        ("Hyderabad, Telangana", "Hyderabad"),
        ("Hyderabad, Pakistan", "Hyderabad, PK"),
        ("Paris, Texas", "Paris, TX, US"),
        ("Sao Paulo", "São Paulo"),
        ("Singapore", "Singapore"),
        ("Bengaluru South, India", "Bengaluru"),
        ("Zion, IL", "Zion, IL, US"),
        ("Raichur", "Raichur"),
        ("New York, NY", "New York City"),
        ("Some Street, Pune", "Pune"),
    ],
)
def test_a_town_has_one_name_which_finds_it_again(written, name):
    assert town_named(written) == (name, locate(name))


@pytest.mark.parametrize(
    "name",
    [
        "India",
        "Mexico",
        "Georgia",
        "Home",
        "Central",
        "Springfield",
        "Mumbai, France",
        "Delaware, USA",
        "Tinyville, LA",
        "Tinyville, Kent",
        "",
    ],
)
def test_no_point_is_made_up(name):
    assert locate(name) is None


def test_each_city_lies_where_its_name_does():
    for city in INDIAN_CITIES:
        assert city[1:3] == pytest.approx(locate(f"{city.name}, India"), abs=0.001)
