"""The figures that a game, a context, a player and each point of a trend all have."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
import polars as pl

from sparring.adapt.objectives import AT_LEAST, EXACTLY, Objective, Observed
from sparring.core.description import Description
from sparring.core.round import QUIT
from sparring.report.goals import CATCH_RATE, Goals

FEWEST = 3  # rounds for a catch rate, a median or an error
MOST_MEDIANS = 12  # for some rounds: the most played

Figures = dict[str, Any]

WAS_QUIT = pl.col("ending") == QUIT
AIMS_AT_RATE = pl.col("is_aimed") & (pl.col("goal_place") == CATCH_RATE)


def totals_by(rounds: pl.DataFrame | pl.LazyFrame, key: str | None, **more: pl.Expr) -> pl.DataFrame:
    """All the figures but the medians, by a column or in one row. Masking is quicker than filtering."""
    masked = rounds.lazy().with_columns(
        quits=WAS_QUIT,
        caught=pl.when(AIMS_AT_RATE).then("value"),
        goal_of_all=pl.when(AIMS_AT_RATE).then("goal"),
        goal_of_finished=pl.when(AIMS_AT_RATE & ~WAS_QUIT).then("goal"),
        error=pl.when(~WAS_QUIT).then("error"),
    )

    def mean_of_enough(name: str) -> pl.Expr:
        return pl.when(pl.col(name).count() >= FEWEST).then(pl.col(name).mean())

    summarise = masked.group_by(key).agg if key else masked.select
    totals = summarise(
        rounds=pl.len(),
        quits=pl.col("quits").sum(),
        quit_rate=pl.col("quits").mean(),
        catch_rate=mean_of_enough("caught"),
        goal=pl.coalesce(pl.col("goal_of_finished").mean(), pl.col("goal_of_all").mean()).round(12),
        interest=pl.col("interest").mean(),
        error=mean_of_enough("error"),
        **{name: pl.col(name).mean().round(4) for name in ("valence", "arousal")},
        **more,
    )
    return totals.collect()


def figures_by(
    rounds: pl.DataFrame | pl.LazyFrame, key: str, goals: Goals, **more: pl.Expr
) -> dict[Any, Figures]:
    """For each value of the column `key`, in their order."""
    medians = _medians_by(rounds, key, goals)
    return {
        (name := row.pop(key)): row | {"medians": medians.get(name, [])}
        for row in totals_by(rounds, key, **more).sort(key).iter_rows(named=True)
    }


def figures_of(rounds: pl.DataFrame, goals: Goals) -> Figures:
    medians = _medians_by(rounds.with_columns(everything=0), "everything", goals)
    return totals_by(rounds, None).row(0, named=True) | {"medians": medians.get(0, [])}


def against_goal(figures: Figures, place: int) -> Figures:
    """The part that concerns one goal, of the figures of rounds which all count towards it."""
    counts = {
        name: figures[name] for name in ("from", "to", "rounds", "quits", "quit_rate") if name in figures
    }
    if place == CATCH_RATE:
        return counts | {name: figures[name] for name in ("catch_rate", "goal")}
    return {**counts, **figures["medians"][0]}


def latest_of(rounds: pl.DataFrame, game: Description) -> Figures | None:
    """The round that was played last, which need not be the last to be uploaded."""
    if rounds.is_empty():
        return None
    is_last = pl.col("played_at").eq_missing(pl.col("played_at").max())
    row = rounds.row(rounds.select(is_last.arg_true().last()).item(), named=True)
    numbers = {name: row[f"knob {name}"] for name in game.knobs}
    return {
        "at": row["played_at"],
        "context": row["context"] or None,
        **{name: row[name] for name in ("player", "number", "outcome", "duration")},
        "knobs": {
            name: setting_of(game, name, number) for name, number in numbers.items() if number is not None
        },
    }


def setting_of(game: Description, name: str, number: float) -> Any:
    """Unlike `Knob.setting` it may lie outside today's range, or between whole numbers."""
    return game.knobs[name].setting(number) if game.knobs[name].choices else number


def typical_knobs(game: Description) -> dict[str, pl.Expr]:
    """The mean of a number, and the commonest of a choice, for a group."""
    columns = {f"knob {name}": knob for name, knob in game.knobs.items()}
    return {
        name: pl.col(name).drop_nulls().mode().min() if knob.choices else pl.col(name).mean()
        for name, knob in columns.items()
    }


def _medians_by(rounds: pl.DataFrame | pl.LazyFrame, key: str, goals: Goals) -> dict[Any, list[Figures]]:
    if not goals.medians:
        return {}
    groups = (
        rounds.lazy()
        .filter(pl.col("goal_place") != CATCH_RATE)
        .with_columns(value=pl.when("is_aimed").then("value"))
        .group_by(key, "goal_place")
        .agg(pl.col("goal").mean(), "value", "bound")
        .filter(pl.col("value").list.len().rank("ordinal", descending=True).over(key) <= MOST_MEDIANS)
        .sort("goal_place")
        .collect()
    )
    medians = defaultdict(list)
    for name, place, goal, values, bounds in zip(*groups, strict=True):
        medians[name].append(_median(goals.medians[place], goal, values, bounds))
    return medians


def _median(objective: Objective, goal: float, values: pl.Series, bounds: pl.Series) -> Figures:
    # In two sorted runs, which `estimate` merges far faster than it would sort them.
    numbers, is_cut = values.to_numpy(), bounds.to_numpy() == AT_LEAST
    runs = np.sort(numbers[~is_cut]), np.sort(numbers[is_cut])
    ordered = Observed(np.concatenate(runs), np.repeat([EXACTLY, AT_LEAST], list(map(len, runs))))
    median, bound = objective.estimate(ordered)
    is_known = values.count() >= FEWEST
    return {
        "measure": objective.measure,
        "target": objective.target,
        "goal": objective.target if math.isclose(goal, objective.target) else objective.rounded(goal),
        "median": float(median) if is_known else None,
        "at_least": bool(is_known and bound == AT_LEAST),
    }
