"""How long each player stayed, from their first round in a comparison."""

from datetime import UTC, datetime, timedelta

import polars as pl

FOLLOWED = timedelta(days=28)
RETURNS = {"back after 1 day": 1, "back after 7 days": 7}
ROUNDS, TIME, RATING = "rounds played", "time played", "rating"
LENGTH = "length of a round"
CAPPED, LEAST_CAP = 0.9, 10  # the quantile at which totals are cut off, but not below this many rounds
COHORT = 40  # players who joined one after another
EXPERIENCE = [1.5, 10, 100]  # the numbers of their first round here that part newcomers from veterans


def people_in(rounds: pl.DataFrame) -> pl.DataFrame:
    """Bots' rounds count only if there are no others."""
    is_person = rounds["origin"] == "person"
    return rounds.filter(is_person) if is_person.any() and not is_person.all() else rounds


def with_unreported(rounds: pl.DataFrame, opened: pl.DataFrame) -> pl.DataFrame:
    """Adds the first of the `opened` rounds, which have no duration, for each player who has no other.

    Or a group that drives newcomers away in their first round would be judged by those who stayed.
    """
    opened = opened.select(pl.col(name).cast(kind) for name, kind in rounds.schema.items() if name in opened)
    lost = opened.unique("player", keep="first", maintain_order=True).join(rounds, "player", "anti")
    return pl.concat([rounds, lost], how="diagonal")


def by_player(rounds: pl.DataFrame, now: datetime) -> pl.DataFrame:
    """A row for each: the `group` of their first round, their `stratum`, and a column for each figure.

    Players of a stratum joined together and had played about as much before. So they have had equally long to
    play, and were drawn by the same shares. A figure is null while it is too soon to know.
    """
    at, joined, today = pl.col("played_at"), pl.col("joined"), now.astimezone(UTC).date()
    days = (at.dt.date() - joined.dt.date()).dt.total_days()
    players = (
        rounds.lazy()
        .with_columns(joined=at.min().over("player"))
        .filter(at < joined + FOLLOWED)
        .with_columns((days == after).alias(name) for name, after in RETURNS.items())
        .group_by("player")
        .agg(
            pl.col("group", "number", "joined").first(),
            pl.col(*RETURNS).any(),
            pl.col("duration").count().alias(ROUNDS),
            pl.col("duration").mean().alias(LENGTH),
            pl.col("duration").sum().alias(TIME),
            pl.col(RATING).mean(),
        )
        .with_columns(experience=pl.sum_horizontal(pl.col("number") > edge for edge in EXPERIENCE))
    )
    cohort = (joined.dt.truncate("1h").rank("min").over("experience") - 1) // COHORT
    return players.select(
        "player",
        pl.col("group").cast(str),
        (cohort * (len(EXPERIENCE) + 1) + pl.col("experience")).alias("stratum"),
        _capped(ROUNDS, LEAST_CAP),
        *(
            pl.when(joined.dt.date() < today - timedelta(after)).then(pl.col(name).cast(float))
            for name, after in RETURNS.items()
        ),
        _capped(TIME, 0),
        RATING,
        LENGTH,
    ).collect()


def values_of(players: pl.DataFrame, figure: str) -> pl.DataFrame:
    """As `intervals.difference` takes them."""
    return players.select("player", "group", "stratum", value=figure).drop_nulls("value")


def _capped(name: str, least: float) -> pl.Expr:
    """Or a few devoted players would decide the mean. The cap is the same for every group."""
    total = pl.col(name).cast(float)
    return total.clip(upper_bound=total.quantile(CAPPED, "higher").over("experience").clip(least))
