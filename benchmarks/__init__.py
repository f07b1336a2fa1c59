"""Measurements behind docs/benchmarks.md. Not part of the wheel."""
