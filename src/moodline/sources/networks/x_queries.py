"""Searches in X's query language: for words, for the emotions' seed words, and by place."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from moodline.errors import InputError
from moodline.post import Post
from moodline.sources.posts.cities import City
from moodline.sources.posts.places import degrees, locate

WIDEST_RADIUS_KM = 40
SEED_WORDS = (
    ("happiness", "happy OR delighted OR joyful OR glad OR cheerful"),
    ("happiness", "thrilled OR excited OR grateful OR proud OR overjoyed"),
    ("sadness", "sad OR heartbroken OR miserable OR lonely OR grieving"),
    ("fear", "afraid OR scared OR terrified OR frightened OR anxious"),
    ("anger", "angry OR furious OR irritated OR annoyed OR outraged"),
    ("surprise", "surprised OR astonished OR stunned OR amazed OR speechless"),
    ("disgust", "disgusted OR disgusting OR revolting OR repulsive OR sickening"),
)


class Query(NamedTuple):
    """`mark` adds to each post what its query tells about it."""

    text: str
    mark: Callable[[Post], Post] = lambda post: post


def search_query(words: str, *operators: str) -> str:
    """The brackets keep an OR among the words from escaping the operators."""
    return " ".join([*[f"({words})"] * bool(words), *operators, "-is:retweet"])


def seed_queries() -> list[Query]:
    return [
        Query(search_query(words, "lang:en"), partial(replace, fields={"seed": emotion}))
        for emotion, words in SEED_WORDS
    ]


def _circle(latitude: float, longitude: float, kilometres: float) -> str:
    return f"point_radius:[{longitude:.5f} {latitude:.5f} {max(kilometres, 0.01):.2f}km]"


def city_query(city: City, words: str = "") -> Query:
    radius = min(city.radius_km, WIDEST_RADIUS_KM)
    where: dict[str, Any] = {"latitude": city.latitude, "longitude": city.longitude}
    mark = partial(replace, place=city.name, fields={"radius_km": f"{radius:.1f}"}, **where)
    return Query(search_query(words, _circle(city.latitude, city.longitude, radius)), mark)


def near_query(value: str, words: str = "") -> Query:
    """From "28.6,77.2,20" or "New Delhi,20": a centre, then a radius in kilometres."""
    centre, _, radius = (part.strip() for part in value.removesuffix("km").rpartition(","))
    north, _, east = centre.partition(",")
    latitude, longitude = locate(centre) or (degrees(north, 90), degrees(east, 180))
    if latitude is None or longitude is None or not re.fullmatch(r"\d*\.?\d+", radius):
        raise InputError(f"{value!r} is not LATITUDE,LONGITUDE,KM, nor a known TOWN,KM.")
    if not 0 < float(radius) <= WIDEST_RADIUS_KM:
        raise InputError(f"X takes a radius of up to {WIDEST_RADIUS_KM} km, not {radius}.")
    return Query(search_query(words, _circle(latitude, longitude, float(radius))))
