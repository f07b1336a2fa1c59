"""Turning a text into what a model reads."""
