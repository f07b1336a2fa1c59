"""Alembic's scripts. A released revision never changes."""
