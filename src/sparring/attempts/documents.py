"""Attempts as the JSON of their setups and results, a column at a time: a model for each would be slow."""

import json
from collections.abc import Mapping

import polars as pl

from sparring.attempts.identity import PREFIX
from sparring.attempts.reading import Attempts
from sparring.core.description import Description
from sparring.core.knob import Knob
from sparring.core.round import Result, Round
from sparring.core.setup import Setup

REASON = "Imported from a table."


def with_documents(attempts: Attempts, rows: pl.DataFrame, game: Description, version: str) -> pl.DataFrame:
    """Adds `setup` and `result` to some of the rounds, which have an `id`, a `number` and an `index`."""
    index = rows["index"]
    knobs = {name: _setting(game.knobs[name], one.gather(index)) for name, one in attempts.knobs.items()}
    measures = {name: pl.lit(one.gather(index)) for name, one in attempts.measures.items()}
    setup = {
        "knobs": _object(knobs),
        "id": _quoted("id"),
        "player": _quoted("player"),
        "number": pl.col("number"),
        **{
            name: pl.lit(json.dumps(text))
            for name, text in {"mode": "watch", "version": version, "reason": REASON}.items()
        },
    }
    result = {
        "duration": pl.col("duration").fill_null(0),
        "outcome": _quoted("outcome"),
        "margin": pl.col("margin"),
        "origin": pl.when(pl.col("origin") != "person").then(_quoted("origin")),
        **({"measures": _object(measures)} if measures else {}),
    }
    return rows.with_columns(setup=_object(setup), result=_object(result))


def knobs_in(setup: pl.Expr) -> pl.Expr:
    """The JSON of the knobs, from that of a setup which was written here."""
    return setup.str.strip_prefix('{"knobs":').str.split(',"id":"' + PREFIX).list.first()


def rounds_of(attempts: Attempts, game: Description) -> list[Round]:
    """As they would be read back, had they been imported."""
    rows = attempts.rounds.with_row_index().with_columns(
        id=pl.col("row").cast(pl.String), number=pl.int_range(1, pl.len() + 1).over("player")
    )
    return [
        Round(
            setup=Setup.model_validate_json(setup),
            result=Result.model_validate_json(result),
            context=context,
            game=game.name,
            variant=game.variant,
            version=game.version,
        )
        for setup, result, context in with_documents(attempts, rows, game, game.version)
        .select("setup", "result", "context")
        .iter_rows()
    ]


def _setting(knob: Knob, numbers: pl.Series) -> pl.Expr:
    settings = pl.lit(numbers.cast(pl.Int64) if knob.is_whole else numbers)
    if knob.choices:
        return settings.replace_strict(dict(enumerate(map(json.dumps, knob.choices))))
    return settings


def _quoted(column: str) -> pl.Expr:
    """A name has no control characters, so only these two need escaping."""
    return pl.lit('"') + pl.col(column).str.replace_all(r'["\\]', r"\$0") + pl.lit('"')


def _object(members: Mapping[str, pl.Expr]) -> pl.Expr:
    """Of those that are not null."""
    if not members:
        return pl.lit("{}")
    pairs = [pl.lit(f"{json.dumps(name)}:") + value.cast(pl.String) for name, value in members.items()]
    return pl.lit("{") + pl.concat_str(pairs, separator=",", ignore_nulls=True) + pl.lit("}")
