"""What many analyses add up to."""
