"""When a game's file was last edited in a way that outdates earlier rounds, by its stored outlines."""

from collections.abc import Callable
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from sparring.core.description import Description
from sparring.store import Store

Outline = dict[str, Any]
SEARCHED = 100  # edits


def changes_difficulty(old: Outline, new: Outline) -> bool:
    return any(old.get(key) != new.get(key) for key in ("goal", "contexts", "mode", "pacing", "knobs"))


def changes_a_group(old: Outline, new: Outline) -> bool:
    """What one of a running experiment's groups plays. Its share is not that."""
    before, after = old.get("experiment") or {}, new.get("experiment") or {}
    if not before or before["name"] != after.get("name"):
        return False
    groups = [
        (one, after["groups"][name]) for name, one in before["groups"].items() if name in after["groups"]
    ]
    return any(
        one.get(key) != other.get(key)
        for one, other in [(old, new), *groups]
        for key in ("goal", "pacing", "adapt")
    )


def last_edit(
    store: Store,
    game: Description,
    matters: Callable[[Outline, Outline], bool],
    before: datetime | None = None,
) -> datetime | None:
    with store.activity(game.name, game.variant) as activity:
        outlines = activity.outlines(SEARCHED)
    times = [
        datetime.fromtimestamp(at, UTC) for (_, old), (at, new) in pairwise(outlines) if matters(old, new)
    ]
    return max((time for time in times if not before or time < before), default=None)
