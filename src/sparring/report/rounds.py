"""Rounds as figures, and as a table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from sparring.adapt.objectives import AT_LEAST, Endings, Objective, objective_of
from sparring.core.description import Description
from sparring.core.round import Result, Round
from sparring.expressions.signals.mood import expressed_in
from sparring.interest import Sample, terms
from sparring.interest.derive import usual_scale
from sparring.report.teams import mean_error

FEWEST = 3  # rounds for any figure


class Scorer:
    """Figures for any few of a game's rounds, on one scale. Unstated settings come from `sample`."""

    def __init__(self, game: Description, sample: Sequence[Round]) -> None:
        self._game, self._scale = game, usual_scale(sample, game.interest)
        self._objective_in = cache(lambda context: objective_of(game.goal_in(context), game))
        stated = [self._objective_in(name) for name in (None, *game.contexts)]
        self.has_catch_rate = any(not one.measure for one in stated)
        self.medians = {one.aim: one for one in stated if one.measure}

    def figures(self, rounds: Sequence[Round]) -> dict[str, Any]:
        """A round counts only towards the goal of its own context: `catch_rate`, or one of the `medians`."""
        catching, measured, aims = [], defaultdict(list), dict(self.medians)
        for round in rounds:
            objective = self._objective_in(round.context)
            if round.result and objective.measure:
                measured[objective.aim].append(round.result)
                aims.setdefault(objective.aim, objective)  # a ramp has many
            elif round.result and round.result.outcome != "quit":
                catching.append((round.result.outcome == "caught", objective.target))
        rate, goal = np.mean(catching, axis=0).tolist() if len(catching) >= FEWEST else (None, None)
        medians = [_median(one, measured[aim]) for aim, one in aims.items() if aim in measured]
        return {"catch_rate": rate, "goal": goal, "medians": medians, **self._quality(finished(rounds))}

    def _quality(self, rounds: Sequence[Round]) -> dict[str, float | None]:
        if len(rounds) < FEWEST:
            return {"interest": None, "error": None, **expressed_in(rounds)}
        sample = Sample.of_rounds(rounds)
        interest = float(
            terms(sample.duration, sample.coverage, self._scale, self._game.goal.formula).interest
        )
        return {
            "interest": None if np.isnan(interest) else interest,
            "error": mean_error(self._game, rounds),
            **expressed_in(rounds),
        }


def _median(objective: Objective, results: Sequence[Result]) -> dict[str, Any]:
    observed = objective.observe(Endings.of_results(results))
    median, bound = objective.estimate(observed)
    is_known = np.isfinite(observed.values).sum() >= FEWEST
    return {
        "measure": objective.measure,
        "target": objective.target,
        "median": float(median) if is_known else None,
        "at_least": bool(is_known and bound == AT_LEAST),
    }


def finished(rounds: Sequence[Round]) -> list[Round]:
    return [round for round in rounds if round.result and round.result.outcome != "quit"]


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
