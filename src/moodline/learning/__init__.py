"""Measuring engines against labelled texts."""
