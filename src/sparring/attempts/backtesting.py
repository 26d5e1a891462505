"""Forecasting each of a table's rounds from the earlier ones."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from sparring.adapt.backtest import ContextDifficulty, forecasts
from sparring.attempts.accuracy import accuracy_of
from sparring.attempts.documents import rounds_of
from sparring.attempts.findings import Backtest, Difficulty, parts_of
from sparring.attempts.reading import FORECAST, Attempts, read_attempts
from sparring.core.arrays import Floats
from sparring.core.description import Description
from sparring.core.errors import SparringError
from sparring.core.files import check_destination
from sparring.director.opening import Source, open_game
from sparring.report.sections import write_sections
from sparring.tables import LINE, Table, plain_name, write_csv

READ, FORECASTING = 0.1, 0.75  # roughly, of the work
DIGITS = 6  # of a forecast


def backtest(
    game: Source,
    table: Any,
    out: str | Path | None = None,
    *,
    html: str | Path | None = None,
    seed: int = 0,
    progress: Callable[[float], None] = lambda share: None,
    **options: Any,
) -> Backtest:
    """See what Sparring would have forecast for past attempts. Nothing is stored.

    Args:
        game: A game's TOML file.
        table: A row per round in the order played, as `import_attempts` takes it.
        out: A CSV file for the rows again, each with a `forecast` from earlier rows alone: the chance of
            `caught`, or the median of the goal's measure.
        html: A file for the report.
        seed: For the intervals.
        progress: Called with the share of the work done.
        **options: How to read the table, as in `import_attempts`.

    Returns:
        The forecasts' loss and calibration beside those of simpler rules, and each context's difficulty.

    Raises:
        SparringError: A row is bad, or a file cannot be written.
    """
    described = open_game(game).description
    for path in filter(None, (out, html)):
        check_destination(Path(path), game, table)
    if out and html and Path(out).resolve() == Path(html).resolve():
        raise SparringError(f"{out} cannot be both the table and the report. Name two files.")
    attempts = read_attempts(table, described, **options)
    rounds = rounds_of(attempts, described)
    progress(READ)
    found, contexts = forecasts(
        described, rounds, lambda done: progress(READ + FORECASTING * done / len(rounds))
    )
    scored = (accuracy_of(attempts, found, described, one, seed) for one in (None, *described.stated_targets))
    findings = Backtest(
        **dict(attempts.reading), accuracy=list(filter(None, scored)), contexts=_ranked(contexts, described)
    )
    if out:
        write_csv([_with_forecasts(attempts, found)], Path(out), has_numbers=True)
    if html:
        write_sections(Path(html), f"A backtest of {described.name}", [], parts_of(findings))
    progress(1)
    return findings


def _ranked(contexts: Mapping[str, ContextDifficulty], game: Description) -> list[Difficulty]:
    goals = {name: game.goal_in(name) for name in contexts}
    found = [
        Difficulty(context=name, measure=goals[name].measure, goal=goals[name].aim, **one._asdict())
        for name, one in contexts.items()
    ]
    return sorted(
        found,
        key=lambda one: (one.measure or "", one.value if goals[one.context].harder == "down" else -one.value),
    )


def _with_forecasts(attempts: Attempts, found: Floats) -> pl.DataFrame:
    """Every row, though one that was left out has no forecast. Ours replaces any that the table had."""
    table = attempts.table
    names = {title: name for name, title in table.titles.items()}
    kept = [title for title in table.rows.columns if title != LINE and plain_name(title) != FORECAST]
    rows = pl.DataFrame([_written(table, title, names.get(title)) for title in kept])
    column = pl.repeat(None, len(rows), dtype=pl.Float64, eager=True).alias(FORECAST)
    return rows.with_columns(column.scatter(attempts.rounds["row"], found).round_sig_figs(DIGITS))


def _written(table: Table, title: str, column: str | None) -> pl.Series:
    """As it was read, but for lists, and for decimal commas in a file that commas now part."""
    cells = table.rows[title]
    if cells.dtype.is_nested():
        return pl.Series(title, [json.dumps(one, default=str) for one in cells.to_list()])
    if column and table.notation.decimal == "," and cells.dtype == pl.String:
        numbers = table.peek(column).cast(pl.String)
        has_comma = (cells.str.contains(",", literal=True) & numbers.is_not_null()).fill_null(False)
        return cells.zip_with(~has_comma, numbers)
    return cells
