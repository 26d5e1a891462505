"""Many players' rounds, few enough to fit a surface to before every round: like rounds are averaged."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from sparring.adapt.live.teams.packing import packed, unpacked
from sparring.adapt.live.teams.surface import Trials

ROWS, EACH = 240, 6  # in all, and for each player and context
LISTED = ("contexts", "players")


def pooled(players: Iterable[Trials]) -> dict[str, Any]:
    """The first players, as many as fit."""
    parts: list[Trials] = []
    for rounds in players:
        parts += [
            _condensed(rounds.take(rounds.contexts == name)) for name in np.unique(rounds.contexts)[:EACH]
        ]
        if sum(len(part.counts) for part in parts) >= ROWS:
            break
    columns = Trials.joined(parts)._asdict() if parts else {}
    return {name: one.tolist() if name in LISTED else packed(one) for name, one in columns.items()}


def unpooled(pool: Mapping[str, Any]) -> list[Trials]:
    columns: dict[str, Any] = {
        name: np.array(one) if name in LISTED else unpacked(one) for name, one in pool.items()
    }
    return [Trials(**columns)] if pool else []


def _condensed(rounds: Trials) -> Trials:
    if len(rounds.counts) <= EACH:
        return rounds
    groups = fcluster(linkage(np.column_stack(rounds[:3]), "ward"), EACH, "maxclust")
    members = np.unique(groups)[:, None] == groups
    counts, known = members.sum(axis=1), ~np.isnan(rounds.results)
    results = (
        members @ np.nan_to_num(rounds.results) / np.where(members @ known, 1.0 * members @ known, np.nan)
    )
    teams, people, settings = (members @ column / counts[:, None] for column in rounds[:3])
    first = rounds.take(np.arange(len(groups)) < len(counts))
    return first._replace(teams=teams, people=people, settings=settings, counts=1.0 * counts, results=results)
