"""Who feels what about which aspect of what, and when."""
