"""A post with its analysis and correction, between Python's records and the tables' rows."""

import dataclasses
import re
from collections.abc import Iterable
from dataclasses import MISSING, replace
from math import isfinite
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, select

from moodline.analyses import Analyses
from moodline.analysis import Analysis
from moodline.errors import InputError, StoreError
from moodline.labels import NEUTRAL
from moodline.post import Post
from moodline.sources.times import REAL_YEARS
from moodline.store.bulk import among, as_json
from moodline.store.clock import moment, ticks
from moodline.store.records import Correction, StoredPost
from moodline.store.schema import corrections, posts

LONGEST_ID, LONGEST_SOURCE = 400, 255
ANALYSIS_FIELDS = tuple(one.name for one in dataclasses.fields(Analysis) if one.default is MISSING)
_CORRECTED_VALENCE = {"negative": -0.5, NEUTRAL: 0.0, "positive": 0.5}
# PostgreSQL holds no NUL, and UTF-8 holds no half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

Verdict = dict[str, Any]
"""An analysis, as its JSON object."""


class Entry(NamedTuple):
    number: int
    post: Post
    analysis: Verdict
    correction: Correction | None = None

    def honoured(self) -> Verdict:
        """The analysis, with a person's word in place of the engine's."""
        if self.correction is None:
            return self.analysis
        verdict = dict(self.analysis)
        if emotion := self.correction.emotion:
            present = [] if emotion == NEUTRAL else [emotion]
            shares = dict.fromkeys(verdict["shares"] or (), 0.0) | dict.fromkeys(present, 100.0)
            verdict |= {"emotion": emotion, "emotions": present, "shares": shares}
        if (sentiment := self.correction.sentiment) not in (None, verdict["sentiment"]):
            verdict |= {"sentiment": sentiment, "valence": _CORRECTED_VALENCE[str(sentiment)]}
        return verdict

    def row(self, collection: int) -> tuple[Any, ...]:
        post = self.post
        return (
            self.number, collection, post.source, post.id, post.text, post.author,
            post.time and ticks(post.time), post.place, post.latitude, post.longitude,
            post.language, as_json(post.fields), as_json(self.analysis),
        )  # fmt: skip

    def stored(self) -> StoredPost:
        post = self.post
        verdict: Verdict = self.honoured() | {
            "language": self.analysis["language"] or post.language
        }
        return StoredPost(
            self.number, post.source, post.id, post.text, post.author, post.time, post.place,
            post.latitude, post.longitude, fields=post.fields, correction=self.correction,
            **verdict,
        )  # fmt: skip


def verdicts(analyses: Analyses) -> list[Verdict]:
    nulls = [None] * len(analyses)
    columns = [analyses.values(n) if n in analyses.columns else nulls for n in ANALYSIS_FIELDS]
    return [dict(zip(ANALYSIS_FIELDS, row, strict=True)) for row in zip(*columns, strict=True)]


def storable(text: str) -> str:
    try:
        is_clean = "\0" not in text and (text.isascii() or text.encode())  # Quicker than a search.
    except UnicodeEncodeError:
        is_clean = False
    return text if is_clean else _UNSTORABLE.sub("\ufffd", text)


def checked(post: Post) -> Post:
    """The post as it can be kept: without a time or coordinates that cannot be real."""
    if len(post.id) > LONGEST_ID or len(post.source) > LONGEST_SOURCE:
        raise InputError(
            f"The post {post.id[:60]!r} has too long an id or source. "
            f"The limits are {LONGEST_ID} and {LONGEST_SOURCE} characters."
        )
    given = post.source, post.id, post.text, post.author, post.place, post.language
    whole = "".join([*filter(None, given), *post.fields, *post.fields.values()])
    if storable(whole) != whole:
        source, post_id, text, author, place, language = (one and storable(one) for one in given)
        fields = {storable(name): storable(value) for name, value in post.fields.items()}
        spot = post.latitude, post.longitude
        post = Post(
            str(source), str(post_id), str(text), author, post.time, place, *spot, language, fields
        )
    if post.time and post.time.year not in REAL_YEARS:
        post = replace(post, time=None)
    spot = (post.latitude, post.longitude)
    if spot != (None, None) and not all(one is not None and isfinite(one) for one in spot):
        post = replace(post, latitude=None, longitude=None)
    return post


_WITH_CORRECTIONS = select(
    posts, corrections.c.emotion, corrections.c.sentiment, corrections.c.time
).outerjoin(corrections, corrections.c.post == posts.c.number)


def load(connection: Connection, collection: int, numbers: Iterable[int]) -> list[Entry]:
    """Those of the posts that the collection holds, in the order given."""
    wanted = list(numbers)
    if not wanted:
        return []
    rows = connection.execute(_WITH_CORRECTIONS.where(among(connection, posts.c.number, wanted)))
    found = {row[0]: row for row in rows if row[1] == collection}
    return [_entry(found[number]) for number in wanted if number in found]


def _entry(row: Any) -> Entry:
    number, _, source, post_id, text, author, time, place, latitude, longitude, language = row[:11]
    try:
        fields, analysis = map(msgspec.json.decode, row[11:13])
    except (ValueError, TypeError):
        raise StoreError(f"The database is damaged at post {number}. Restore a copy.") from None
    emotion, sentiment, corrected = row[13:]
    time = None if time is None else moment(time)
    post = Post(source, post_id, text, author, time, place, latitude, longitude, language, fields)
    if corrected is None:
        return Entry(number, post, analysis)
    engines = analysis["emotion"], analysis["sentiment"]
    return Entry(
        number, post, analysis, Correction(emotion, sentiment, moment(corrected), *engines)
    )
