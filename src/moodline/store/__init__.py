"""Collections of posts, with their analyses and corrections, in SQLite or PostgreSQL."""

from moodline.store.collection import Collection
from moodline.store.filters import Filter, Order
from moodline.store.records import CollectionInfo, Correction, Page, StoredPost
from moodline.store.store import Store

__all__ = [
    "Collection",
    "CollectionInfo",
    "Correction",
    "Filter",
    "Order",
    "Page",
    "Store",
    "StoredPost",
]
