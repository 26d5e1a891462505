"""Adapted players beside the control group, by the group that each was assigned to."""

from collections.abc import Iterator

import polars as pl

from sparring.core.description import Description
from sparring.report.dashboard.figures import WAS_QUIT, Figures
from sparring.report.dashboard.runs import runs_of
from sparring.report.dashboard.snapshot import Snapshot
from sparring.report.experiments.intervals import FEWEST_PLAYERS, Confidence, difference
from sparring.report.experiments.players import ROUNDS, by_player, values_of, with_unreported
from sparring.report.goals import CATCH_RATE

ADAPTED, CONTROL = "adapted", "control"
CONFIDENCE = Confidence(error=0.05, prior=20)  # adapting makes a large difference, which few players show
SIDE = pl.when("is_control").then(pl.lit(CONTROL)).otherwise(pl.lit(ADAPTED)).cast(pl.Categorical)
MOST_CONTEXTS = 12
COLUMNS = ("player", "number", "context", "played_at", "duration", "rating", "interest")
OF_SIDES = ("mode", "party", "group", "is_offline")
OF_GOALS = ("ending", "goal_place", "goal", "value", "bound")
NOTE = (
    "Each player counts for the group that they were assigned to, offline too. Groups are compared context "
    "by context. Distance is that of a few rounds at a time, so luck alone makes about 0.17 for a catch "
    "rate. A median's is in logarithms, or in margin. The 95% intervals hold however often you look."
)


def compare_with_control(snapshot: Snapshot, unreported: pl.DataFrame | None = None) -> Figures:
    """Each interval is for adapted less control. `unreported` has the open rounds."""
    is_compared = pl.col("played_at").is_not_null() & (pl.col("mode") != "watch")
    rounds = _assigned(
        snapshot.rounds.select(*COLUMNS, *OF_SIDES, *OF_GOALS).filter(is_compared), snapshot.game
    )
    players = by_player(rounds, snapshot.now)
    stays = (
        players if unreported is None else by_player(_with_lost(rounds, unreported, snapshot), snapshot.now)
    )
    cells = _by_context(rounds, pl.col("goal_place").first(), WAS_QUIT.mean().alias("quit"))
    figures = {ROUNDS: values_of(stays, ROUNDS), "share quit": cells.with_columns(value="quit")}
    by_context = {}
    for level, distance, own, runs in _goals(rounds, cells, snapshot):
        figures[level] = by_context[level] = own
        figures[distance] = _by_player(runs, "distance")
    figures["interest"] = _by_player(rounds, "interest")
    return {
        **{group: int((players["group"] == group).sum()) for group in (ADAPTED, CONTROL)},
        "measures": [_row(name, values, len(figures)) for name, values in figures.items()],
        "contexts": _contexts(rounds, by_context),
        "note": NOTE,
    }


def _assigned(rounds: pl.DataFrame, game: Description) -> pl.DataFrame:
    """With each player's `group`: as the server treated them alone or, if that does not tell, by the file.

    If the share was edited so that players changed sides, only the rounds since then count, for everybody.
    """
    is_control = pl.col("mode") == "control"
    is_served = (pl.col("mode") != "ladder") & pl.col("is_offline").ne_missing(True)
    served = rounds.select("player", *OF_SIDES).with_row_index()
    served = served.filter(pl.col("party") == 1, is_served).with_columns(is_control=is_control)
    sides = served.group_by("player", "is_control").agg(pl.col("index").max())
    left_behind = sides.filter(pl.col("index") < pl.col("index").max().over("player"))["index"].to_list()
    since = max(left_behind) + 1 if len(left_behind) >= FEWEST_PLAYERS else 0
    known = sides.filter(pl.col("index") >= since).filter(pl.col("player").is_unique()).drop("index")
    rounds = rounds[since:]
    others = rounds.select("player", "group").join(known, "player", "anti", maintain_order="left")
    named = _by_the_file(others.unique("player", keep="last"), game)
    groups = pl.concat(one.select("player", group=SIDE) for one in (known, named))
    return rounds.drop("group").join(groups, "player", maintain_order="left")


def _by_the_file(rounds: pl.DataFrame, game: Description) -> pl.DataFrame:
    sides = (game.in_group(label).is_control(player) for player, label in rounds["player", "group"].rows())
    return rounds.with_columns(is_control=pl.Series(sides, dtype=pl.Boolean))


def _with_lost(rounds: pl.DataFrame, unreported: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """And those who have opened a round since the comparison began, but have never reported one."""
    seen = snapshot.table["player"].unique().cast(str).implode()
    is_since = pl.col("played_at") >= pl.lit(rounds["played_at"].min(), rounds.schema["played_at"])
    lost = unreported.filter(~pl.col("player").is_in(seen), pl.col("mode") != "watch", is_since)
    return with_unreported(rounds, _by_the_file(lost, snapshot.game).with_columns(group=SIDE))


def _goals(
    rounds: pl.DataFrame, cells: pl.DataFrame, snapshot: Snapshot
) -> Iterator[tuple[str, str, pl.DataFrame, pl.DataFrame]]:
    """Each goal's two names, its values by context, and its runs. Their distances are in unlike units."""
    game, medians = snapshot.game, snapshot.goals.medians
    has_rate = not all(game.goal_in(context).measure for context in (None, *game.contexts))
    told = rounds.select("player", "group", "context", *OF_GOALS).drop_nulls("value")
    if has_rate:
        rates, own = (one.filter(goal_place=CATCH_RATE) for one in (cells.drop_nulls("value"), told))
        yield "catch rate", "distance from the goal", rates, runs_of(own, None)
    is_alone = has_rate + len(medians) == 1
    for place, one in medians.items():
        runs, target = runs_of(told.filter(goal_place=place), one), one.show(one.target)
        level = f"median {one.measure}{'' if is_alone else f' (goal {target})'}"
        distance = f"distance from {'the goal' if is_alone else f'{one.measure} {target}'}"
        yield level, distance, _by_context(runs), runs


def _by_context(rounds: pl.DataFrame, *more: pl.Expr) -> pl.DataFrame:
    cells = rounds.group_by("player", stratum="context")
    return cells.agg(pl.col("group").first(), pl.col("value").mean(), *more)


def _by_player(rounds: pl.DataFrame, name: str) -> pl.DataFrame:
    players = rounds.group_by("player").agg(pl.col("group").first(), value=pl.col(name).mean())
    return players.drop_nulls("value").with_columns(stratum=0)


def _contexts(rounds: pl.DataFrame, by_context: dict[str, pl.DataFrame]) -> list[Figures]:
    contexts = (
        rounds.group_by("context").agg(pl.len(), pl.col("goal").mean().round(12)).cast({"context": str})
    )
    shown = contexts.sort("len", "context", descending=[True, False]).head(
        MOST_CONTEXTS * (len(contexts) > 1)
    )
    return [
        {"context": context or None, "goal": goal, **_row(name, own, len(shown))}
        for context, _, goal in shown.rows()
        for name, values in by_context.items()
        if len(own := values.filter(pl.col("stratum") == context))
    ]


def _row(name: str, values: pl.DataFrame, rows: int) -> Figures:
    """So many rows share the chance of a mistake."""
    if gap := difference(values, ADAPTED, CONTROL, CONFIDENCE.shared_by(rows)):
        return {"measure": name, ADAPTED: gap.ours, CONTROL: gap.theirs, **gap.interval}
    means = {group: values.filter(group=group)["value"].mean() for group in (ADAPTED, CONTROL)}
    return {"measure": name, **means, "low": None, "high": None}
