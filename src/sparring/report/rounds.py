"""One player's rounds as a table, for their export."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl


def table_of_rounds(rows: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    """From the rounds in `Director.dump`, with a column for each knob, personality weight and measure."""
    columns = {
        **{name: [row[name] for row in rows] for name in ("player", "number", "id", "opened_at", "context")},
        **{
            name: [(row["result"] or {}).get(name) for row in rows]
            for name in ("outcome", "duration", "margin")
        },
        **{name: [row["setup"].get(name) for row in rows] for name in ("mode", "reason")},
    }
    for name in dict.fromkeys(name for row in rows for name in row["setup"]["knobs"]):
        columns[f"knob {name}"] = [row["setup"]["knobs"].get(name) for row in rows]
    teams = [row["setup"]["personalities"] for row in rows]
    pairs = [(npc, action) for team in teams for npc in team for action in team[npc]]
    for npc, action in dict.fromkeys(pairs):
        columns[f"weight {npc} {action}"] = [team.get(npc, {}).get(action) for team in teams]
    measures = [(row["result"] or {}).get("measures", {}) for row in rows]
    for name in dict.fromkeys(name for reported in measures for name in reported):
        columns[f"measure {name}"] = [reported.get(name) for reported in measures]
    return pl.DataFrame(columns, strict=False)
