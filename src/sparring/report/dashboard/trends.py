"""Figures over real time."""

from datetime import timedelta

import polars as pl

from sparring.report.dashboard.figures import (
    MOST_MEDIANS,
    Figures,
    against_goal,
    figures_by,
    figures_of,
    latest_of,
    setting_of,
    typical_knobs,
)
from sparring.report.dashboard.snapshot import Selection

POINTS, FEWEST = 120, 10  # on a chart, at most; and the rounds behind each, at least
STEPS = {
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
}


def with_trends(rounds: pl.DataFrame, selection: Selection) -> Figures:
    """The figures of some of a selection's rounds, over time too, and the same for each of their goals."""
    game, goals, step = selection.snapshot.game, selection.snapshot.goals, _step_for(rounds)
    figures, trend = figures_of(rounds, goals), _trend(rounds, step, selection)
    places, each = (
        rounds["goal_place"].value_counts().sort("count", "goal_place", descending=[True, False]),
        [],
    )
    for place in places["goal_place"].head(MOST_MEDIANS).sort():
        own = rounds.filter(goal_place=place)
        is_all = len(own) == len(rounds)
        now, points = (figures, trend) if is_all else (figures_of(own, goals), _trend(own, step, selection))
        each.append(against_goal(now, place) | {"trend": [against_goal(point, place) for point in points]})
    return figures | {"latest": latest_of(rounds, game), "step": step, "trend": trend, "goals": each}


def _step_for(rounds: pl.DataFrame) -> str:
    """The shortest that gives few enough points."""
    span = rounds.select(pl.col("played_at").max() - pl.col("played_at").min()).item() or timedelta()
    return next((name for name, step in STEPS.items() if span < POINTS * step), "week")


def _trend(rounds: pl.DataFrame, step: str, selection: Selection) -> list[Figures]:
    game, played_at = selection.snapshot.game, pl.col("played_at")
    dated = rounds.drop_nulls("played_at").with_columns(
        point=selection.period.local(played_at).dt.truncate(f"1{step[0]}").cast(pl.Int64)
    )
    counts = dated["point"].value_counts().sort("point")
    points = _joined(
        counts["count"].to_list(), max(FEWEST, len(dated) // POINTS if len(counts) > POINTS else 0)
    )
    dated = dated.with_columns(pl.col("point").replace_strict(counts["point"], points, return_dtype=pl.Int64))
    more = {"from": played_at.min(), "to": played_at.max(), **typical_knobs(game)}
    trend = list(figures_by(dated, "point", selection.snapshot.goals, **more).values())
    for point in trend:
        numbers = {name: point.pop(f"knob {name}") for name in game.knobs}
        point["knobs"] = {
            name: setting_of(game, name, one) for name, one in numbers.items() if one is not None
        }
    return trend


def _joined(counts: list[int], fewest: int) -> list[int]:
    """Each step's point. Steps are joined until they have enough rounds. Any left over join the last."""
    points, point, so_far = [], 0, 0
    for count in counts:
        points.append(point)
        if (so_far := so_far + count) >= fewest:
            point, so_far = point + 1, 0
    return [min(one, max(point - 1, 0)) for one in points]
