"""Where rounds are harder or easier than their goal."""

from functools import cache
from typing import NamedTuple

import polars as pl

from sparring.core.context import WILDCARD
from sparring.core.description import Description
from sparring.core.goal import EVEN, Goal
from sparring.report.verdict.shares import shares_by

TOLERATED = 0.05  # a miss must surely be larger than this
FEWEST_ALIKE, MOSTLY = (
    3,
    0.5,
)  # so many contexts that miss one way, with this share of rounds, are the whole game


class Miss(NamedTuple):
    """Of a context, a pattern, or with no `name` the game. A *hard* round is lost, or misses its target."""

    name: str | None
    share: float  # of hard rounds
    wanted: float
    margin: float
    rounds: pl.DataFrame

    @property
    def size(self) -> float:
        return self.share - self.wanted

    @property
    def is_clear(self) -> bool:
        return abs(self.size) - self.margin > TOLERATED

    @property
    def words(self) -> str:
        return f"{abs(self.size) * 100:.0f} points too {'hard' if self.size > 0 else 'easy'}"


def with_hardness(rounds: pl.DataFrame, game: Description) -> pl.DataFrame:
    """With whether each round `was_hard`, the share `wanted`, its goal's `measure`, and its `pattern`."""
    goal_under = cache(game.goal_in)
    keys = {name: game.context_key(name) for name in rounds["context"].unique().cast(str)}
    goals = {
        name: game.goal_in(name) if key and game.contexts[key].ramp else goal_under(key)
        for name, key in keys.items()
    }
    stated = pl.DataFrame(
        [
            (
                name,
                key if key and WILDCARD in key else None,
                goals[name].measure or "",
                float(goals[name].aim),
            )
            for name, key in keys.items()
        ],
        {"context": pl.String, "pattern": pl.String, "measure": pl.String, "stated": pl.Float64},
        orient="row",
    )
    rounds = rounds.with_columns(pl.col("context").cast(str)).join(stated, "context", maintain_order="left")
    aim, is_rate = pl.col("aim"), pl.col("measure") == ""
    # An aim from before the goal changed may be in other units.
    is_todays = (
        pl.when(is_rate).then(aim.is_between(0, 1)).otherwise((aim / pl.col("stated")).is_between(0.2, 5))
    )
    aim = pl.when(is_todays).then(aim).otherwise("stated")
    kinds = {goal.measure or "": goal for goal in goals.values()}
    return rounds.with_columns(
        was_hard=pl.coalesce(
            *(pl.when(pl.col("measure") == name).then(_was_hard(goal, aim)) for name, goal in kinds.items())
        ),
        wanted=pl.when(is_rate).then(aim).otherwise(EVEN),
    )


def _was_hard(goal: Goal, aim: pl.Expr) -> pl.Expr:
    """Null if the round does not say. A tie counts as half."""
    outcome = pl.col("outcome")
    if not goal.measure:
        return pl.when(outcome != "quit").then((outcome == "caught").cast(float))
    if goal.measure == "duration":
        value = pl.when(~outcome.is_in(["timeout", "quit"]) | (pl.col("duration") > aim)).then("duration")
    else:
        margin = pl.coalesce("margin", pl.when(outcome == "caught").then(0.0))
        reported = margin if goal.measure == "margin" else pl.col(f"measure {goal.measure}")
        value = pl.when(outcome != "quit").then(reported)
    return (1 + (value - aim).sign() * (1 if goal.harder == "up" else -1)) / 2


def overall_miss(rounds: pl.DataFrame) -> Miss | None:
    shares = shares_by(rounds.with_columns(everything=True), "everything", "was_hard", pl.col("wanted"))
    if shares.is_empty():
        return None
    share, wanted, margin = shares.select("share", "wanted", "margin").row(0)
    return Miss(None, share, wanted, margin, rounds)


def clear_misses(rounds: pl.DataFrame, most: int) -> list[Miss]:
    """Of contexts, then of patterns without those, and then of all the rest. The most rounds' worth first."""
    found: list[Miss] = []
    size = pl.col("share") - pl.col("wanted")
    for key in ("context", "pattern"):
        shares = shares_by(rounds.filter(pl.col(key) != ""), key, "was_hard", pl.col("wanted"))
        clear = shares.filter(size.abs() - pl.col("margin") > TOLERATED)
        for alike in (clear.filter(size > 0), clear.filter(size < 0)):
            if len(alike) >= FEWEST_ALIKE and alike["rounds"].sum() > MOSTLY * rounds["was_hard"].count():
                continue
            worst = alike.sort(size.abs() * pl.col("rounds"), descending=True, maintain_order=True).head(most)
            for name, share, wanted, margin in worst.select(key, "share", "wanted", "margin").rows():
                found.append(Miss(name, share, wanted, margin, rounds.filter(pl.col(key) == name)))
            rounds = rounds.filter(~pl.col(key).is_in(alike[key].to_list()).fill_null(False))
    if (rest := overall_miss(rounds)) and rest.is_clear:
        found.append(rest)
    return sorted(found, key=lambda one: -abs(one.size) * len(one.rounds))[:most]
