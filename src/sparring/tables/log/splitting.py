"""Starting a new round whenever a column, such as lives, changes."""

import polars as pl


def split(rows: pl.DataFrame, facts: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Both with a `life`, counted from 0 in each round. The rows come back by life, actor and time.

    If outcomes are logged, the last life gets the round's, and any that ends in a fall is caught.
    """
    value, time = pl.col("value"), pl.col("time")
    noted = rows.drop_nulls("split").select("key", "role", "time", value=pl.col("split").cast(pl.String))
    is_players = pl.col("role") == "player"
    noted = noted.filter(is_players | ~is_players.any().over("key"))  # an opponent's lives are its own affair
    number = value.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    noted = noted.with_columns(value=pl.coalesce(number.cast(pl.String), value), number=number)
    noted = noted.sort("key", "time", "value").unique(["key", "time"], keep="first", maintain_order=True)
    changes = (
        noted.with_columns(fell=(pl.col("number").diff() < 0).over("key"))
        .filter((value != value.shift()).over("key"))
        .join(rows.group_by("key").agg(end=time.max()), on="key", maintain_order="left")
        .with_columns(life=pl.int_range(1, pl.len() + 1, dtype=pl.UInt32).over("key"))
    )
    starts = changes.filter(time < pl.col("end")).select("key", "time", "life")  # the last moment is no round

    def with_life(frame: pl.DataFrame) -> pl.DataFrame:
        joined = frame.sort("time").join_asof(starts, on="time", by="key", check_sortedness=False)
        return joined.with_columns(pl.col("life").fill_null(0))

    rows = with_life(rows).sort("order", "life", pl.col("actor").to_physical(), "time")
    lasts = rows.group_by("key").agg(last=pl.col("life").max())
    facts = with_life(facts).join(lasts, on="key")
    if facts["outcome"].is_not_null().any():
        facts = facts.with_columns(outcome=pl.when(pl.col("life") == pl.col("last")).then("outcome"))
        ended = changes.filter("fell", time < pl.col("end")).select(
            "key", pl.col("life") - 1, outcome=pl.lit("caught", facts["outcome"].dtype)
        )
        facts = pl.concat([facts, ended], how="diagonal")
    return rows, facts
