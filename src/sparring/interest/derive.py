"""A log's scale: what the caller gives, else what the log says, else what its rows suggest."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from sparring.core.description import Scale
from sparring.core.errors import SparringError, reported_as
from sparring.core.log import SETTINGS

GRID_LIMIT = 250  # whole-number coordinates that span more steps than this are pixels, not cells
CELLS_ACROSS = 30  # for a map without a grid: about the paper's maze


def scale_of(log: pl.DataFrame, given: Mapping[str, float | None]) -> Scale:
    """One scale for the whole log, so that its variants can be compared."""
    known = {name: _stated(log, name) if given.get(name) is None else given[name] for name in SETTINGS}
    settings = {name: value for name, value in known.items() if value is not None}
    for name in ("cell", "tick", "t_max"):
        if not settings.get(name, 1) > 0:
            raise SparringError(f"The setting {name} must be above 0, not {settings[name]:g}.")
    durations = log.group_by("index").agg(pl.col("time").max() - pl.col("time").min())["time"].to_numpy()
    if "cell" not in settings:
        settings["cell"] = _cell(log)
    if "tick" not in settings:
        settings["tick"] = pace_of(log, settings["cell"])
    if "t_max" not in settings:
        settings["t_max"] = float(durations.max()) or settings["tick"]
    if "t_min" not in settings:
        # Nearer to either end, timing noise would pass for diversity.
        settings["t_min"] = min(max(float(durations.min()), 3 * settings["tick"]), settings["t_max"] / 2)
    with reported_as("The metric's settings"):
        return Scale.model_validate(settings)


def _stated(log: pl.DataFrame, name: str) -> float | None:
    values = log[name].drop_nulls().unique().sort()
    if len(values) > 1:
        raise SparringError(
            f"The logs disagree on {name}: {values[0]:g} and {values[1]:g}. "
            f"Score them apart, or choose one value with --{name.replace('_', '-')}."
        )
    return float(values[0]) if len(values) else None


def _cell(log: pl.DataFrame) -> float:
    offsets = np.concatenate([(values := log[axis].unique().to_numpy()) - values.min() for axis in "xy"])
    extent = float(offsets.max())
    if extent == 0:
        return 1.0
    if extent < 2**53 and (offsets == offsets.round()).all():
        step = float(np.gcd.reduce(offsets.astype(np.int64)))
        if extent / step <= GRID_LIMIT:
            return step
    return extent / CELLS_ACROSS


def pace_of(log: pl.DataFrame, cell: float) -> float:
    """The opponents' median time per cell, from one change of position to the next."""
    actor = ("index", "actor")
    dx, dy, dt = (pl.col(name).diff().over(actor) for name in ("x", "y", "time"))
    changes = log.filter(pl.col("role") == "opponent").filter(((dx != 0) | (dy != 0)).fill_null(True))
    pace = changes.select((dt / (dx**2 + dy**2).sqrt() * cell).median()).item()
    return float(pace or log.select(dt.filter(dt > 0).median()).item() or 1)
