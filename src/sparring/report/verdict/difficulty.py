"""Where rounds are harder or easier than their goal."""

from typing import NamedTuple

import polars as pl

from sparring.core.context import WILDCARD
from sparring.core.description import Description
from sparring.report.goals import Goals
from sparring.report.verdict.shares import shares_by

TOLERATED = 0.05  # a miss must surely be larger than this
LATEST, MENDED = 200, 0.2  # rounds of a context, and the gain on the earlier ones that luck cannot give them
# So many contexts that miss one way, with this share of the rounds, are the whole game.
FEWEST_ALIKE, MOSTLY = 3, 0.5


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
    keys = {name: game.context_key(name) for name in rounds["context"].unique().cast(str)}
    measures = {key: game.goal_in(key).measure or "" for key in set(keys.values())}
    stated = pl.DataFrame(
        [(name, key if key and WILDCARD in key else None, measures[key]) for name, key in keys.items()],
        dict.fromkeys(["context", "pattern", "measure"], pl.String),
        orient="row",
    )
    rounds = Goals(game).added_to(rounds).with_columns(pl.col("context").cast(str))
    return rounds.join(stated, "context", maintain_order="left")


def without_outdated(rounds: pl.DataFrame) -> pl.DataFrame:
    """Less a context's earlier rounds if its latest are plainly nearer the goal, as after a new build."""
    miss, is_latest = pl.col("was_hard") - pl.col("wanted"), pl.col("is_latest")
    rounds = rounds.with_columns(
        is_latest=pl.col("was_hard").cum_count(reverse=True).over("context") <= LATEST
    )
    gain = miss.filter(~is_latest).mean().abs() - miss.filter(is_latest).mean().abs()
    contexts = rounds.group_by("context").agg(gain=gain, earlier=miss.filter(~is_latest).count())
    mended = contexts.filter(pl.col("gain") > MENDED, pl.col("earlier") >= LATEST)["context"]
    return rounds.filter(is_latest | ~pl.col("context").is_in(mended.implode()))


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
            is_most = (
                len(alike) >= FEWEST_ALIKE and alike["rounds"].sum() > MOSTLY * rounds["was_hard"].count()
            )
            if is_most and (whole := overall_miss(rounds)) and whole.is_clear:
                continue
            worst = alike.sort(size.abs() * pl.col("rounds"), descending=True, maintain_order=True).head(most)
            for name, share, wanted, margin in worst.select(key, "share", "wanted", "margin").rows():
                found.append(Miss(name, share, wanted, margin, rounds.filter(pl.col(key) == name)))
            rounds = rounds.filter(~pl.col(key).is_in(alike[key].to_list()).fill_null(False))
    if (rest := overall_miss(rounds)) and rest.is_clear:
        found.append(rest)
    return sorted(found, key=lambda one: -abs(one.size) * len(one.rounds))[:most]
