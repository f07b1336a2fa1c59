"""The `moodline` command."""
