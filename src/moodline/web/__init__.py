"""The web API, and the pages that use it."""
