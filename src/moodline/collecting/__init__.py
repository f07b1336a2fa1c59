"""Bringing posts into the store, analysed."""
