"""A game's page."""

import polars as pl

from sparring.core.context import WILDCARD
from sparring.report.dashboard.figures import FEWEST, Figures, figures_by
from sparring.report.dashboard.interest import SET
from sparring.report.dashboard.snapshot import Selection
from sparring.report.dashboard.trends import with_trends

CONTEXTS = 30


def of_game(selection: Selection) -> Figures:
    snapshot, rounds, played_at = selection.snapshot, selection.rounds, pl.col("played_at")
    game, stored = snapshot.game, snapshot.table["is_lead"].sum()
    ends = {"first_day": played_at.min(), "last_day": played_at.max()}
    days = snapshot.people.select(**{name: selection.period.day_of(end) for name, end in ends.items()})
    return {
        "description": game.model_dump(exclude={*game.sections, "repertoire", "simulator"}),
        "players": selection.copies["player"].n_unique(),
        "stored": stored,
        "left_out": int(stored) - int(snapshot.people["is_lead"].sum()),
        "undated": snapshot.people["played_at"].null_count(),
        **days.row(0, named=True),
        "interest_rounds": SET,
        **with_trends(rounds, selection),
        "contexts": _contexts(selection),
    }


def _contexts(selection: Selection) -> list[Figures]:
    """The most played, with one row for all that match a pattern. Then those of them that have figures."""
    game, rounds = selection.snapshot.game, selection.rounds_by_context
    played = rounds["context"].value_counts()
    keys = [game.context_key(name) for name in played["context"]]
    patterns = pl.Series([key if key and WILDCARD in key else None for key in keys], dtype=pl.String)
    played = played.with_columns(name=pl.coalesce(patterns, pl.col("context").cast(pl.String)))
    matched = played.filter(pl.col("name") != pl.col("context").cast(pl.String), pl.col("count") >= FEWEST)
    listed = []
    for members in (played, matched.with_columns(name=pl.col("context").cast(pl.String))):
        rows = members.group_by("name").agg(pl.col("count").sum(), "context")
        rows = rows.sort("count", "name", descending=[True, False]).head(CONTEXTS).with_row_index("row")
        if len(rows):
            own = rounds.lazy().join(rows["row", "context"].explode("context").lazy(), "context")
            figures = figures_by(own, "row", selection.snapshot.goals)
            listed += [
                {"name": name or None, "contexts": len(contexts), **figures[row]}
                for row, name, contexts in rows["row", "name", "context"].rows()
            ]
    return listed
