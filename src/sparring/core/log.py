"""The log: one row per actor per moment. docs/formats.md describes its columns."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from sparring.core.description import Scale, Settings
from sparring.core.errors import SparringError
from sparring.core.round import OUTCOMES, ROLES, Round
from sparring.core.table import LINE, Table

REQUIRED = ("round", "actor", "time", "role", "x", "y")
ROUND_KEY = ("variant", "player", "round")
SETTINGS = tuple(Scale.model_fields)
FILE = "file"


def read_logs(paths: Sequence[str | Path]) -> pl.DataFrame:
    """All rows of all files, checked, with every optional column, ordered by round, actor and time.

    Each row also gets its round's `index`, which rises in the order of the files, and the
    `FILE` and `LINE` it came from.
    """
    if not paths:
        raise SparringError("Name at least one log.")
    log = pl.concat([_read_log(Path(path)) for path in paths]).with_row_index("position")
    log = log.sort(*ROUND_KEY, "actor", "time", maintain_order=True)
    log = log.with_columns(index=pl.col("position").min().over(ROUND_KEY)).drop("position")
    _refuse_two_values(log.drop_nulls("outcome"), ["index"], ["outcome"], "has two outcomes")
    _refuse_two_values(log, ["index", "actor", "time"], ["x", "y"], "has one actor in two places at one time")
    return log


def _read_log(path: Path) -> pl.DataFrame:
    table = Table.read(path, REQUIRED)
    if table.rows.is_empty():
        raise SparringError(f"{path}: the log has a header but no rows.")
    columns = [
        table.text("variant").fill_null(""),
        table.text("player").fill_null(""),
        *(table.text(name, required=True) for name in ("round", "actor")),
        table.words("role", ROLES, required=True),
        *(table.numbers(name, required=True) for name in ("time", "x", "y")),
        table.text("state"),
        table.words("outcome", OUTCOMES),
        *(table.numbers(name) for name in ("eaten", *SETTINGS)),
        table.rows[LINE],
    ]
    return pl.DataFrame(columns).with_columns(pl.lit(str(path), pl.Categorical).alias(FILE))


def _refuse_two_values(log: pl.DataFrame, key: list[str], values: list[str], cause: str) -> None:
    same_key = pl.all_horizontal(pl.col(key) == pl.col(key).shift())
    other_value = pl.any_horizontal(pl.col(values) != pl.col(values).shift())
    if len(clashes := log.select(pl.arg_where(same_key & other_value)).to_series()):
        first, second = log.slice(clashes[0] - 1, 2).iter_rows(named=True)
        raise SparringError(
            f"{second[FILE]}, line {second[LINE]}: round {second['round']!r} {cause}; see also "
            f"{first[FILE]}, line {first[LINE]}. Give separate rounds separate names, players or variants."
        )


def to_log(traces: pl.DataFrame, rounds: pl.DataFrame, scale: Settings) -> pl.DataFrame:
    """Join traces to `rounds`, which has a `round`, `player`, `variant`, `outcome` and `eaten` for each."""
    is_last = (pl.col("role") == "player") & (pl.col("time") == pl.col("time").max().over("round"))
    log = traces.join(rounds, on="round", maintain_order="left").select(
        *("player", "variant", "round", "time", "actor", "role", "x", "y", "state"),
        pl.when(is_last).then(pl.col("outcome", "eaten")),
        *(pl.lit(value, pl.Float64).alias(name) for name, value in scale),
    )
    return whole_where_possible(log)


def whole_where_possible(rows: pl.DataFrame) -> pl.DataFrame:
    """So that steps and cells are written as 3, not 3.0."""
    whole = [column.name for column in rows if column.dtype.is_float() and (column == column.floor()).all()]
    return rows.cast(dict.fromkeys(whole, pl.Int64))


def log_of(rounds: Iterable[Round], scale: Settings) -> pl.DataFrame:
    """The log of those rounds that have a trace; at least one must."""
    traces, facts = [], []
    for round in rounds:
        if (result := round.result) and result.trace is not None:
            setup = round.setup
            traces.append(result.trace.with_columns(round=setup.number))
            facts.append(
                (setup.number, setup.player, round.variant, result.outcome, result.measures.get("eaten"))
            )
    columns = {"round": pl.Int32, "player": pl.String, "variant": pl.String, "outcome": pl.String}
    return to_log(
        pl.concat(traces), pl.DataFrame(facts, {**columns, "eaten": pl.Float64}, orient="row"), scale
    )
