"""Logs that would get a wrong score without anything in them being unreadable."""

import math
from collections.abc import Sequence

import polars as pl

from sparring.core.errors import SparringError

LONG_PAUSE = 300  # usual gaps between rows
FAR, RUN = 2, 4  # usual steps; moments in a row
SOME, MANY = 0.15, 0.3  # of an actor's rows
TRACK = ("key", "actor")
LEAP = pl.col("x").diff().abs() + pl.col("y").diff().abs()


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


def without_clashes(
    rows: pl.DataFrame, names: pl.DataFrame, files: Sequence[str], *, skips: bool
) -> pl.DataFrame:
    """Of an actor's rows that have one time and different places, only the first.

    An event's row or a coarse clock makes those. So do two rounds or actors of one name, which are refused:
    their rows keep clashing, and lie far apart on the map or in the files. If the user `skips` what is
    spoiled, only a sure case is.
    """
    is_later = _is_same(*TRACK, "time").fill_null(False)
    if not rows.select((is_later & (LEAP > 0)).any()).item():
        return rows
    marked = _with_clashes(rows.with_columns(is_later=is_later))
    clashes, is_odd, moment = pl.col("clashes"), pl.col("is_far") | pl.col("is_astray"), pl.col("moment")
    odd = marked.filter(is_odd)["moment"].implode()
    is_run = pl.all_horizontal((moment + later).is_in(odd) for later in range(1, RUN))
    is_likely = is_run | (pl.col("is_far").mean().over(TRACK) > SOME)
    is_sure = is_odd.mean().over(TRACK) > MANY
    cause = "has one actor in two places at one time"
    _refuse(marked, is_odd & is_sure, cause, names, files)
    if not skips:
        _refuse(marked, is_odd & is_likely, cause, names, files, " If these are events, pass --skip-spoiled.")
    is_repeat = pl.col("is_later") & (LEAP == 0) & pl.col("state").eq_missing(pl.col("state").shift())
    return marked.filter(~clashes, ~(is_repeat.fill_null(False) & clashes.any().over(TRACK))).select(
        rows.columns
    )


def _with_clashes(rows: pl.DataFrame) -> pl.DataFrame:
    """Whether a row `clashes` with its `moment`'s first, and then `is_far` or, in the file, `is_astray`."""
    is_first, place = ~pl.col("is_later"), pl.col("file").cast(pl.Int64) * 2**32 + pl.col("line")
    x, y = (pl.when(is_first).then(pl.col(axis).fill_null(math.nan)).forward_fill() for axis in "xy")
    rows = rows.with_columns(
        clashes=((pl.col("x") - x).abs() + (pl.col("y") - y).abs()).fill_nan(0).fill_null(0) > 0,
        leap=LEAP,
        step=pl.when(is_first & _is_same(*TRACK)).then(x.diff().abs() + y.diff().abs()).fill_nan(None),
        moment=is_first.cum_sum(),
    )
    is_far = pl.col("leap") > FAR * pl.col("step").mean().over(TRACK).fill_null(0)
    is_astray = ((place > place.shift(-1)) & _is_same(*TRACK).shift(-1)) | ~_is_same("file")
    return rows.with_columns(
        is_far=pl.col("clashes") & is_far.fill_null(False),
        is_astray=pl.col("clashes") & is_astray.fill_null(False),
    )


def refuse_two_files(rows: pl.DataFrame, names: pl.DataFrame, files: Sequence[str]) -> None:
    is_one_actor = _is_same(*TRACK)
    # With uneven times, two files' rounds of one name would interleave without ever clashing.
    across, within = is_one_actor & ~_is_same("file"), is_one_actor & _is_same("file")
    is_zigzag = (across.sum() > 0.2 * pl.len()) & (
        LEAP.filter(across).median() > 4 * LEAP.filter(within).mean()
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
    is_same_round = _is_same("key", "life")
    for column, cause in {"lasted": "has two durations", "outcome": "has two outcomes"}.items():
        ends = facts.drop_nulls(column).sort("key", "life", maintain_order=True)
        _refuse(ends, is_same_round & (pl.col(column) != pl.col(column).shift()), cause, names, files)


def _is_same(*columns: str) -> pl.Expr:
    """As in the row above."""
    return pl.all_horizontal(pl.col(columns) == pl.col(columns).shift())


def _refuse(
    rows: pl.DataFrame,
    clashes: pl.Expr,
    cause: str,
    names: pl.DataFrame,
    files: Sequence[str],
    more: str = "",
) -> None:
    if len(found := rows.select(pl.arg_where(clashes.fill_null(False))).to_series()):
        first, second = rows.slice(found[0] - 1, 2).iter_rows(named=True)
        name = names.filter(pl.col("key") == first["key"])["round"][0]
        fix = (
            "If each file numbers its own rounds, use --column round=@file+round; "
            "to compare the files as builds, --column variant=@file"
            if first["file"] != second["file"]
            else "Give each round and actor its own name, as in --column round=session+round or "
            "actor=kind+id. If each row is a round, use --column round=@row"
        )
        raise SparringError(
            f"{files[second['file']]}, line {second['line']}: round {name!r} {cause}; see also "
            f"{files[first['file']]}, line {first['line']}. {fix}.{more}"
        )
