"""Counterbalancing by who finishes, not by who starts."""

from collections import Counter
from collections.abc import Sequence

from sparring.store.participants import Place
from sparring.studies.plan import Study
from sparring.studies.schedule import order_count


def next_order(study: Study, places: Sequence[Place], group: str, now: float) -> int | None:
    """The order that fewest in the group have finished or are still playing. None if the group is full.

    Somebody who has left holds no place, so the next to come takes theirs.
    """
    taken = Counter(
        one.order for one in places if one.group == group and (one.finished_at or one.held_until > now)
    )
    if study.places and taken.total() >= study.places:
        return None
    # Each group starts further on, or all of them would have the first order to spare.
    count, first = order_count(study), study.groups.index(group) * (study.places or 1)
    return min(
        ((first + step) % count for step in range(min(count, len(taken) + 1))), key=lambda order: taken[order]
    )
