"""What earlier imports stored for a table's rows, and whether they read them in the same way."""

import json
from typing import Any

import polars as pl

from sparring.attempts.documents import knobs_in, with_documents
from sparring.attempts.identity import PREFIX
from sparring.attempts.reading import Attempts
from sparring.core.description import Description
from sparring.store.bulk import BulkWriter
from sparring.tables import plain_name

DIGITS = 9  # of a number that has been saved again
KEY = ["player", "id"]


def stored_for(
    attempts: Attempts, rounds: pl.DataFrame, ids: pl.DataFrame, game: Description, bulk: BulkWriter
) -> pl.DataFrame:
    """The `player`, `id`, `number` and `turn` of those rounds, and the `row` that each came from.

    Its `change` says what is now read differently, and is null if nothing is.
    """
    found = []
    for stored in bulk.stored(PREFIX):
        theirs = stored.rename({name: f"old_{name}" for name in ("context", "setup", "result")})
        again = with_documents(attempts, rounds.join(theirs, on=KEY), game, "")
        lost = _reassigned(attempts, ids, stored.join(again, on=KEY, how="anti"))
        found += [
            one.select(*KEY, "number", "turn", "row", "change")
            for one in (again.with_columns(change=_changes(again)), lost)
        ]
    return pl.concat(found)


def _reassigned(attempts: Attempts, ids: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """Those whose row is now left out, or another player's.

    Rows that look the same may also be two players' own: in a file each, or if their names differ as little
    as ids overlook.
    """
    pairs = ids.rename({"player": "now"}).join(stored, on="id")
    before, now = (pl.col(name).str.to_lowercase().str.replace_all(r"\s", "") for name in ("player", "now"))
    if attempts.file_players is not None:
        pairs = pairs.filter(pl.col("player").is_in(attempts.file_players))
    change = pl.format("the player was {} and is now {}", "player", "now")
    return (
        pairs.filter(before.ne_missing(now))
        .unique(KEY)
        .with_columns(change=change.fill_null("it is now left out"))
    )


def _changes(again: pl.DataFrame) -> pl.Series:
    """Only rounds whose text differs are parsed, which is slow."""
    new = ["context", "setup", "result"]
    old = [f"old_{name}" for name in new]
    texts = again.select(*old, *new).with_columns(knobs_in(pl.col("old_setup", "setup")))
    differs = texts.select(pl.any_horizontal(map(pl.Expr.ne_missing, map(pl.col, old), map(pl.col, new))))
    rows = differs.to_series().arg_true()
    changes = [_change(_fields(*one[:3]), _fields(*one[3:])) for one in texts[rows].iter_rows()]
    return pl.repeat(None, len(again), dtype=pl.String, eager=True).scatter(
        rows, pl.Series(changes, dtype=pl.String)
    )


def _fields(context: str | None, knobs: str, result: str) -> dict[str, Any]:
    ended = json.loads(result)
    measures = ended.pop("measures", {})
    fields = {f"the knob {name}": value for name, value in json.loads(knobs).items()}
    fields |= {f"the {name}": value for name, value in {"context": context, **ended}.items()}
    for name in sorted(measures):
        label = f"the measure {plain_name(name)}"
        fields[f"the measure {name}" if label in fields else label] = measures[name]
    return {
        name: float(f"{value:.{DIGITS}g}") if isinstance(value, float) else value
        for name, value in fields.items()
    }


def _change(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    for name in new | old:
        if old.get(name) != new.get(name):
            before, now = ("not given" if one.get(name) is None else one[name] for one in (old, new))
            return f"{name} was {before} and is now {now}"
    return None
