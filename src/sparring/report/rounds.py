"""Rounds as figures, and as a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from sparring.core.description import Description
from sparring.core.round import Round
from sparring.expressions.signals.mood import expressed_in
from sparring.interest import Sample, catch_rate, terms
from sparring.interest.derive import usual_scale
from sparring.report.teams import mean_error

FEWEST = 3  # rounds for any figure


class Scorer:
    """Figures for any few of a game's rounds, on one scale. Unstated settings come from `sample`."""

    def __init__(self, game: Description, sample: Sequence[Round]) -> None:
        self._game, self._scale = game, usual_scale(sample, game.interest)

    def goal(self, round: Round) -> float:
        return self._game.goal_in(round.context).catch_rate

    def figures(self, rounds: Sequence[Round]) -> dict[str, float | None]:
        rounds = finished(rounds)
        if len(rounds) < FEWEST:
            return {"catch_rate": None, "goal": None, "interest": None, "error": None, **expressed_in(rounds)}
        sample = Sample.of_rounds(rounds)
        interest = float(
            terms(sample.duration, sample.coverage, self._scale, self._game.goal.formula).interest
        )
        return {
            "catch_rate": float(catch_rate(sample.outcome)),
            "goal": float(np.mean([self.goal(round) for round in rounds])),
            "interest": None if np.isnan(interest) else interest,
            "error": mean_error(self._game, rounds),
            **expressed_in(rounds),
        }


def finished(rounds: Sequence[Round]) -> list[Round]:
    return [round for round in rounds if round.result and round.result.outcome != "quit"]


def table_of_rounds(rows: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    """From the rounds in `Director.dump`, with a column for each knob and each weight of a personality."""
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
    return pl.DataFrame(columns, strict=False)
