"""Rounds as figures, and as a table."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Any

import numpy as np
import polars as pl

from sparring.adapt.objectives import AT_LEAST, Endings, Objective, objective_of
from sparring.core.description import Description
from sparring.core.round import Round
from sparring.expressions.signals.mood import expressed_in
from sparring.interest import Sample
from sparring.interest.derive import usual_scale
from sparring.report.teams import mean_error

FEWEST = 3  # rounds for any figure
ROUNDING = 0.5  # levels by which rounding may have moved a chosen target

Aim = tuple[str, float]  # a measure, and its target as the game's file states it
CATCH_RATE: Aim = ("", 0)  # rounds count together whichever catch rate they aim at


class Scorer:
    """Figures for any few of a game's rounds, on one scale. Unstated settings come from `sample`."""

    def __init__(self, game: Description, sample: Sequence[Round]) -> None:
        self._game, self._scale = game, usual_scale(sample, game.interest)
        self._objective_in = cache(lambda context: objective_of(game.goal_in(context), game))
        stated = [self._objective_in(name) for name in (None, *game.contexts)]
        self._aims = list(dict.fromkeys(map(_aim, stated)))
        self.has_catch_rate = CATCH_RATE in self._aims
        self.medians = {one.aim: one for one in stated if one.measure}

    def figures(self, rounds: Sequence[Round]) -> dict[str, Any]:
        """A round counts only towards the goal of its own context: `catch_rate`, or one of the `medians`."""
        groups = self.by_goal(rounds)
        catching = self._catch_rate(groups.pop(CATCH_RATE, []))
        medians = [self.against(aim, own) for aim, own in groups.items()]
        return {**catching, "medians": medians, **self._quality(finished(rounds))}

    def by_goal(self, rounds: Sequence[Round]) -> dict[Aim, list[Round]]:
        """In the file's order. The levels of a ramp, and players who chose a challenge, stay together."""
        groups = defaultdict(list)
        for round in rounds:
            if round.result:
                groups[_aim(self._objective_in(self._game.context_key(round.context)))].append(round)
        return {aim: groups[aim] for aim in self._aims if aim in groups}

    def against(self, aim: Aim, rounds: Sequence[Round]) -> dict[str, Any]:
        """How one of the groups of `by_goal` went. Its `goal` is the mean of the rounds' own."""
        if aim == CATCH_RATE:
            return self._catch_rate(rounds)
        objective, goal = self.medians[aim], fmean(map(self._goal_of, rounds))
        observed = objective.observe(Endings.of_results([one.result for one in rounds if one.result]))
        median, bound = objective.estimate(observed)
        is_known = np.isfinite(observed.values).sum() >= FEWEST
        return {
            "measure": objective.measure,
            "target": objective.target,
            "goal": objective.target if math.isclose(goal, objective.target) else objective.rounded(goal),
            "median": float(median) if is_known else None,
            "at_least": bool(is_known and bound == AT_LEAST),
        }

    def _catch_rate(self, rounds: Sequence[Round]) -> dict[str, float | None]:
        played = finished(rounds)
        caught = [one.result.outcome == "caught" for one in played if one.result]
        return {
            "catch_rate": fmean(caught) if len(caught) >= FEWEST else None,
            "goal": fmean(map(self._goal_of, played or rounds)) if rounds else None,
        }

    def _goal_of(self, round: Round) -> float:
        """What it was set up for, after any choice of the player's.

        An imported round has no aim, and one from before the file's goal changed may be in other units.
        Those are held to today's.
        """
        objective, aim = self._objective_in(round.context), round.setup.aim
        if aim is None:
            return objective.target
        if objective.measure:
            shift = abs(objective.level(aim) - objective.target_level)
            return aim if shift <= self._game.goal.challenge_step + ROUNDING else objective.target
        return aim if 0 <= aim <= 1 else objective.target

    def _quality(self, rounds: Sequence[Round]) -> dict[str, float | None]:
        if len(rounds) < FEWEST:
            return {"interest": None, "error": None, **expressed_in(rounds)}
        sample = Sample.of_rounds(rounds).counted(self._scale)
        interest = float(sample.terms(self._scale, self._game.goal.formula).interest)
        return {
            "interest": None if np.isnan(interest) else interest,
            "error": mean_error(self._game, rounds),
            **expressed_in(rounds),
        }


def _aim(objective: Objective) -> Aim:
    return objective.aim if objective.measure else CATCH_RATE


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
