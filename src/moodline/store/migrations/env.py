"""Runs the revisions inside the transaction that `Database` opened."""

from alembic import context

from moodline.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
