"""Feeds of posts from social networks and chats."""
