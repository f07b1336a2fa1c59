"""`python -m moodline` is the `moodline` command."""

from moodline.cli.main import main

main()
