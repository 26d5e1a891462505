"""Rounds as rows of named numbers, which outlive any change to the game's file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sparring.core.arrays import Floats

Ledger = Mapping[str, Any]  # `columns`, and for each round one of `rows`, `contexts` and `players`


def table_of(ledger: Ledger, columns: Sequence[str]) -> Floats:
    """What is unknown is NaN."""
    theirs = {name: index for index, name in enumerate(ledger.get("columns", []))}
    rows = np.array(ledger.get("rows", []), float).reshape(len(ledger.get("rows", [])), len(theirs))
    return np.column_stack([rows, np.full(len(rows), np.nan)])[:, [theirs.get(name, -1) for name in columns]]


def extended(ledger: Ledger, row: Mapping[str, float | None], context: str, most: int) -> dict[str, Any]:
    columns = list(row)
    rows = ledger.get("rows", []) if ledger.get("columns") == columns else _as_json(table_of(ledger, columns))
    return {
        "columns": columns,
        "rows": [*rows, [None if value is None else round(value, 4) for value in row.values()]][-most:],
        "contexts": [*ledger.get("contexts", []), context][-most:],
    }


def pooled(ledgers: Sequence[Ledger], columns: Sequence[str], most: int, each: int) -> dict[str, Any]:
    """Up to `each` rounds from each player, spread over their history, until there are `most`."""
    pool: dict[str, Any] = {"columns": list(columns), "rows": [], "contexts": [], "players": []}
    for player, ledger in enumerate(one for one in ledgers if one):
        picks = np.unique(np.linspace(0, len(ledger["rows"]) - 1, each).round().astype(int))
        if len(pool["rows"]) + len(picks) > most:
            break
        pool["rows"] += _as_json(table_of(ledger, columns)[picks])
        pool["contexts"] += [ledger["contexts"][pick] for pick in picks]
        pool["players"] += [player] * len(picks)
    return pool


def _as_json(table: Floats) -> list[list[float | None]]:
    return list(np.where(np.isnan(table), None, table).tolist())  # type: ignore[call-overload]
