"""Persistence. Stored rounds are the truth; snapshots can be rebuilt from them, and pools from snapshots."""

from sparring.store.crowd import Crowd
from sparring.store.database import Store
from sparring.store.participants import Participant, Roll
from sparring.store.records import Key, Learned, Preferences, Records

__all__ = ["Crowd", "Key", "Learned", "Participant", "Preferences", "Records", "Roll", "Store"]
