"""Runs the revisions inside the transaction that `Database` opened."""

from alembic import context

from moodline.store.schema import version

context.configure(connection=context.config.attributes["connection"], version_table=version.name)
context.run_migrations()
