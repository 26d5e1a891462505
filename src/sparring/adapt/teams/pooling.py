"""Many players' rounds, few enough to fit a model to before every round: like rounds are averaged."""

from collections.abc import Iterable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from sparring.adapt.predictors.gaussian_process import Trials

ROWS, EACH = 240, 6  # in all, and for each player and context


def pooled(players: Iterable[Trials]) -> list[Trials]:
    """The first players, as many as fit, in one table; or no table if there are none."""
    parts: list[Trials] = []
    for rounds in players:
        parts += [
            _condensed(rounds.take(rounds.contexts == name)) for name in np.unique(rounds.contexts)[:EACH]
        ]
        if sum(len(part.counts) for part in parts) >= ROWS:
            break
    return [Trials.joined(parts)] if parts else []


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
