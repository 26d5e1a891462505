"""Where players go and where they are caught, from the latest traces of one context."""

import numpy as np
import polars as pl

from sparring.interest.derive import CELLS_ACROSS
from sparring.interest.visits import SLACK
from sparring.report.dashboard.contexts import contexts_called
from sparring.report.dashboard.figures import Figures
from sparring.report.dashboard.snapshot import Selection
from sparring.report.replay import Ground
from sparring.store.history import History

TRACES, ROWS = 100, 1_000_000  # at most; and in all, after which no more are read


def of_heat(selection: Selection, context: str | None, history: History) -> Figures:
    """By default of the context with the most traces, since the maps of different levels do not add up."""
    snapshot = selection.snapshot
    traced = selection.period.of(snapshot.people).filter("is_lead", "has_trace")
    if context is not None:
        traced = traced.filter(pl.col("context").is_in(contexts_called(context, snapshot)))
    chosen = traced["context"].mode().cast(pl.String).min()
    traced = traced.sort("played_at", maintain_order=True)
    places = _places(traced.filter(context=chosen).tail(TRACES).reverse(), history) if len(traced) else []
    if not any("player" in one["role"] for one in places):
        return {
            "context": context,
            "rounds": 0,
            "caught_rounds": 0,
            "ground": None,
            "visits": None,
            "caught": None,
        }
    return {"context": chosen or None, **_maps(pl.concat(places), snapshot.game.interest.cell)}


def _places(rounds: pl.DataFrame, history: History) -> list[pl.DataFrame]:
    traces, total = list[pl.DataFrame](), 0
    for turn, player, outcome in rounds["turn", "player", "outcome"].rows():
        if total < ROWS and (trace := history.trace(turn, player)) is not None:
            traces.append(trace.drop("state").with_columns(round=len(traces), is_caught=outcome == "caught"))
            total += len(trace)
    return traces


def _maps(traces: pl.DataFrame, cell: float | None) -> Figures:
    """Each round weighs the same, or one in which the player stood still for an hour would own the map."""
    players = traces.filter(role="player")
    places = players["x", "y"].to_numpy()
    is_grid = bool((places % 1 == 0).all())
    side = float(np.ptp(np.quantile(places, [0.002, 0.998], axis=0), axis=0).max()) / CELLS_ACROSS
    ground = Ground(cell or (np.ceil(side / 2) if is_grid else side) or 1, [traces])
    cells = players.with_columns(
        (pl.col("x", "y") / ground.cell + SLACK).floor(), weight=1 / pl.len().over("round")
    )
    last = cells.filter("is_caught", pl.col("time") == pl.col("time").max().over("round", "actor"))
    return {
        "rounds": players["round"].n_unique(),
        "caught_rounds": last["round"].n_unique(),
        "ground": {**ground.frame, "isGrid": is_grid},
        "visits": ground.heat(cells, "weight"),
        "caught": ground.heat(last),
    }
