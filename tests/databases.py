"""Empty databases of both kinds. PostgreSQL is the server at the URL in MOODLINE_TEST_POSTGRES."""

import os
import secrets
from contextlib import contextmanager

import numpy as np
import pytest
from sqlalchemy import create_engine, make_url

import moodline
from moodline.engines.engine import Engine
from moodline.engines.scoring import emotion_columns
from moodline.store import Store

POSTGRES = os.environ.get("MOODLINE_TEST_POSTGRES")
KINDS = ["sqlite", "postgresql"]


@contextmanager
def empty_database(kind, folder):
    """What `--db` takes. On PostgreSQL it is a schema of the test's own."""
    if kind == "sqlite":
        yield str(folder / "posts.db")
        return
    if not POSTGRES:
        pytest.skip("MOODLINE_TEST_POSTGRES names no server")
    schema = f"test_{secrets.token_hex(8)}"
    run_sql(POSTGRES, f"CREATE SCHEMA {schema}")
    url = make_url(POSTGRES).update_query_dict({"options": f"-csearch_path={schema}"})
    yield url.render_as_string(hide_password=False)
    run_sql(POSTGRES, f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=KINDS)
def database(request, tmp_path):
    with empty_database(request.param, tmp_path) as db:
        yield db


@pytest.fixture
def store(database):
    with Store(database, create=True) as opened:
        yield opened


def plain_engine(database):
    """A way in that bypasses the store."""
    if "://" not in database:
        return create_engine(f"sqlite:///{database}")
    return create_engine(make_url(database).set(drivername="postgresql+psycopg"))


def run_sql(database, statement):
    engine = plain_engine(database)
    try:
        with engine.begin() as connection:
            result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None
    finally:
        engine.dispose()


def analyses_of(posts, engine="fast"):
    return moodline.analyze([post.text for post in posts], engine=engine)


def filled(store, posts, name="posts", engine="fast"):
    collection = store.create(name)
    collection.add(posts, analyses_of(posts, engine))
    return collection


class Spotter(Engine):
    """An engine with a user's own labels, or none, and no surety. It finds a label by its name."""

    name, model = "spotter", "spotter-1"

    def __init__(self, *labels):
        self.labels = labels

    def answer(self, request):
        if not self.labels:
            return {"sentiment": ["negative" if "bad" in t else "positive" for t in request.texts]}
        counts = np.array([[t.count(label) for label in self.labels] for t in request.texts])
        return emotion_columns(self.labels, counts * 10.0, counts > 0)
