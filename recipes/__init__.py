"""How the shipped models are built. Not part of the wheel."""
