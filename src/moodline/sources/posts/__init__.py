"""Tables and exports as posts, with their authors, times and places."""
