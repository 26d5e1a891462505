"""Rounds as rows of named numbers, which outlive any change to the game's file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sparring.adapt.live.teams.packing import packed, unpacked
from sparring.core.arrays import Floats

Ledger = Mapping[
    str, Any
]  # `columns`, and for each round one of `rows`, `contexts` and, in a pool, `players`


def table_of(ledger: Ledger, columns: Sequence[str]) -> Floats:
    """What is unknown is NaN."""
    if not ledger:
        return np.zeros((0, len(columns)))
    rows, theirs = unpacked(ledger["rows"]), {name: index for index, name in enumerate(ledger["columns"])}
    return np.column_stack([rows, np.full(len(rows), np.nan)])[:, [theirs.get(name, -1) for name in columns]]


def extended(ledger: Ledger, columns: Sequence[str], row: Floats, context: str, most: int) -> dict[str, Any]:
    return {
        "columns": list(columns),
        "rows": packed(np.vstack([table_of(ledger, columns), row])[-most:]),
        "contexts": [*ledger.get("contexts", []), context][-most:],
    }


def pooled(ledgers: Sequence[Ledger], columns: Sequence[str], most: int, each: int) -> dict[str, Any]:
    """Up to `each` rounds from each player, spread over their history, until there are `most`."""
    rows, contexts, players = [], list[str](), list[int]()
    for player, ledger in enumerate(filter(None, ledgers)):
        picks = np.unique(np.linspace(0, len(ledger["contexts"]) - 1, each).round().astype(int))
        if len(players) + len(picks) > most:
            break
        rows.append(table_of(ledger, columns)[picks])
        contexts += [ledger["contexts"][pick] for pick in picks]
        players += [player] * len(picks)
    if not rows:
        return {}
    return {
        "columns": list(columns),
        "rows": packed(np.vstack(rows)),
        "contexts": contexts,
        "players": players,
    }
