"""The funnel of contexts, and the page of one."""

from typing import Literal

import polars as pl

from sparring.core.errors import NotFoundError
from sparring.core.round import QUIT, WON
from sparring.report.dashboard.figures import Figures, figures_by, setting_of, totals_by, typical_knobs
from sparring.report.dashboard.listing import Listing
from sparring.report.dashboard.skill import position_of, recent_by_player, skill_among
from sparring.report.dashboard.snapshot import Selection, Snapshot
from sparring.report.dashboard.trends import with_trends
from sparring.report.verdict.causes import AT_AN_END
from sparring.report.verdict.leaving import GONE

ContextOrder = Literal["name", "rounds", "reached", "passed", "quit", "left", "catch_rate", "quit_rate"]

PAGE, REPLAYS = 50, 3  # contexts in a list, and rounds to watch for each outcome
FUNNEL = ("reached", "passed", "quit", "stopped", "left")


def of_contexts(selection: Selection, listing: Listing) -> Figures:
    snapshot, rounds = selection.snapshot, selection.rounds_by_context
    copies = selection.period.of(snapshot.people.with_columns(snapshot.is_last))
    listed = totals_by(rounds, "context").filter(pl.col("context") != "")
    is_by_funnel = listing.sort in FUNNEL
    if is_by_funnel:
        listed = listed.join(_funnel(copies, "context", snapshot), "context")
    page, paging = listing.page(listed, "context", PAGE)
    is_shown = pl.col("context").is_in(page["context"].implode())
    funnel = page if is_by_funnel else _funnel(copies.filter(is_shown), "context", snapshot)
    counts = funnel.select("context", *FUNNEL).rows_by_key("context", named=True, unique=True)
    figures = figures_by(rounds.filter(is_shown), "context", snapshot.goals)
    contexts = [{"name": name, **figures[name], **counts[name]} for name in page["context"]]
    return {**paging, "gone_days": GONE.days, "contexts": contexts}


def of_context(selection: Selection, name: str) -> Figures:
    """The name may be one of the file's patterns."""
    snapshot, names = selection.snapshot, contexts_called(name, selection.snapshot)
    everybodys = snapshot.rounds.with_columns(snapshot.is_last).filter(pl.col("context").is_in(names))
    everybodys = everybodys.with_columns(snapshot.scale.of_sets(everybodys, "context"))
    copies = selection.period.of(everybodys)
    rounds, funnel = (
        copies.filter("is_lead"),
        _funnel(copies.with_columns(everything=0), "everything", snapshot),
    )
    return {
        "name": name,
        "contexts": copies["context"].n_unique(),
        "players": copies["player"].n_unique(),
        **funnel.select(FUNNEL).sum().row(0, named=True),
        "gone_days": GONE.days,
        **with_trends(rounds, selection),
        "knobs": _knobs(rounds, name, snapshot),
        "skill": skill_among(recent_by_player(copies, snapshot), snapshot),
        "replays": _replays(rounds),
    }


def contexts_called(name: str, snapshot: Snapshot) -> list[str]:
    game, played = snapshot.game, snapshot.table["context"].unique()
    names = [one for one in played if name in (one, game.context_key(one))]
    if not (names or name in game.contexts):
        raise NotFoundError(f"context: {game.name} has none called {name!r}.")
    return names


def _funnel(copies: pl.DataFrame, key: str, snapshot: Snapshot) -> pl.DataFrame:
    """Counts of players. Whether a round was their last is judged over all time."""
    is_gone = (pl.col("played_at") < snapshot.now - GONE).fill_null(True)
    facts = {
        "passed": pl.col("ending") == WON,
        "quit": pl.col("ending") == QUIT,
        "stopped": pl.col("is_last"),
        "left": pl.col("is_last") & is_gone,
    }
    each = copies.lazy().select(key, "player", **facts).group_by(key, "player").agg(pl.col(*facts).any())
    return each.group_by(key).agg(pl.col(*facts).sum(), reached=pl.len()).collect()


def _replays(rounds: pl.DataFrame) -> list[Figures]:
    """The latest with each outcome, and those with a trace before any without."""
    listed = rounds.select("player", "number", "outcome", "duration", "has_trace", at="played_at")
    listed = listed.sort("at", maintain_order=True).reverse()  # an offline round arrives late
    traced_first = pl.concat([listed.filter("has_trace"), listed.filter(~pl.col("has_trace"))])
    return traced_first.group_by("outcome", maintain_order=True).head(REPLAYS).to_dicts()


def _knobs(rounds: pl.DataFrame, context: str, snapshot: Snapshot) -> list[Figures]:
    """With the shares of rounds at the ends that this context may use."""
    game, listed = snapshot.game, []
    aimed, typical = rounds.filter("is_aimed"), typical_knobs(game)
    for name, knob in game.knobs.items():
        low, high = game.bounds_in(context).get(name, knob.bounds)
        played, *ends = (
            position_of(knob, one) for one in (pl.col(f"knob {name}"), pl.lit(low), pl.lit(high))
        )
        number, at_low, at_high = aimed.select(
            typical[f"knob {name}"],
            at_low=(played <= ends[0] + AT_AN_END).mean(),
            at_high=(played >= ends[1] - AT_AN_END).mean(),
        ).row(0)
        listed.append(
            {
                "name": name,
                "low": knob.setting(low),
                "high": knob.setting(high),
                "harder": knob.harder,
                "typical": None if number is None else setting_of(game, name, number),
                "at_low": at_low,
                "at_high": at_high,
            }
        )
    return listed
