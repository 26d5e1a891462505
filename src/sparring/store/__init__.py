"""Persistence. Stored rounds are the truth; snapshots can be rebuilt from them."""

from sparring.store.database import Store
from sparring.store.records import Key, Learned, Preferences, Records

__all__ = ["Key", "Learned", "Preferences", "Records", "Store"]
