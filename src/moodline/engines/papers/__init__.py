"""The two papers' seven engines."""
