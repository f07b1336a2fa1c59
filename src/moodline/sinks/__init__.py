"""Where results go: each input row, with its analysis beside it."""
