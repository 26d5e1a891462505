"""Logs that would get a wrong score without anything in them being unreadable."""

from collections.abc import Sequence

import polars as pl

from sparring.core.errors import SparringError

LONG_PAUSE = 300  # usual gaps between rows


def refuse_upright(heights: Sequence[float], file: str) -> None:
    if heights[1] > heights[0]:
        raise SparringError(
            f"{file}: z varies more than y, so which is up? Name the ground: --plane xz or --plane xy."
        )


def refuse_half_named(names: pl.DataFrame, files: Sequence[str]) -> None:
    """Rows that leave out their player or variant would otherwise pass for a round of their own."""
    for column in ("player", "variant"):
        is_blank = pl.col(column) == ""
        if len(found := names.filter(is_blank & (~is_blank).any().over("file", "round"))):
            raise SparringError(
                f"{files[found['file'][0]]}: round {found['round'][0]!r} has a {column} on some rows "
                "but not on others. Fill it in on every row."
            )


def refuse_two_places(rows: pl.DataFrame, names: pl.DataFrame, files: Sequence[str]) -> None:
    def is_same(*columns: str) -> pl.Expr:
        return pl.all_horizontal(pl.col(columns) == pl.col(columns).shift())

    is_one_actor, leap = is_same("key", "actor"), pl.col("x").diff().abs() + pl.col("y").diff().abs()
    _refuse(
        rows,
        is_one_actor & is_same("time") & (leap > 0),
        "has one actor in two places at one time",
        names,
        files,
    )
    # With uneven times, two files' rounds of one name would interleave without ever clashing.
    across, within = is_one_actor & ~is_same("file"), is_one_actor & is_same("file")
    is_zigzag = (across.sum() > 0.2 * pl.len()) & (
        leap.filter(across).median() > 4 * leap.filter(within).mean()
    )
    gap = pl.col("time").diff()
    is_resumed = (
        across
        & (pl.col("role") == "player")
        & (gap > LONG_PAUSE * gap.filter(is_one_actor & (gap > 0)).median())
    )
    if len(files) > 1:
        _refuse(rows, is_resumed, "goes on much later in another file", names, files)
        _refuse(rows, across & is_zigzag, "has an actor who leaps to and fro between two files", names, files)


def refuse_two_ends(facts: pl.DataFrame, names: pl.DataFrame, files: Sequence[str]) -> None:
    is_same_round = pl.all_horizontal(pl.col("key", "life") == pl.col("key", "life").shift())
    for column, cause in {"lasted": "has two durations", "outcome": "has two outcomes"}.items():
        ends = facts.drop_nulls(column).sort("key", "life", maintain_order=True)
        _refuse(ends, is_same_round & (pl.col(column) != pl.col(column).shift()), cause, names, files)


def _refuse(
    rows: pl.DataFrame, clashes: pl.Expr, cause: str, names: pl.DataFrame, files: Sequence[str]
) -> None:
    if len(found := rows.select(pl.arg_where(clashes.fill_null(False))).to_series()):
        first, second = rows.slice(found[0] - 1, 2).iter_rows(named=True)
        name = names.filter(pl.col("key") == first["key"])["round"][0]
        fix = (
            "If each file numbers its own rounds, use --column round=@file+round"
            if first["file"] != second["file"]
            else "Give each round and actor its own name, and each moment its own time"
        )
        raise SparringError(
            f"{files[second['file']]}, line {second['line']}: round {name!r} {cause}; see also "
            f"{files[first['file']]}, line {first['line']}. {fix}."
        )
