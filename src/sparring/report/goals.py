"""What each round was meant to do, and what it did. A round counts only towards its own context's goal."""

from functools import cache

import numpy as np
import polars as pl

from sparring.adapt.objectives import EXACTLY, Endings, Objective, objective_of
from sparring.core.description import Description
from sparring.core.goal import EVEN
from sparring.core.round import CAUGHT, OUTCOMES, QUIT

ROUNDING = 0.5  # levels by which rounding may have moved a chosen target
CATCH_RATE = 0  # the place of the goal under which rounds count together, whichever catch rate they aim at


class Goals:
    """Those that a game's file states. The levels of a ramp, and players who chose a challenge, share one.

    Attributes:
        medians: Each measure's target, by its place among the goals.
    """

    def __init__(self, game: Description) -> None:
        self._game = game
        self._objective_in = cache(lambda context: objective_of(game.goal_in(context), game))
        stated = {one.aim: one for one in map(self._objective_in, (None, *game.contexts)) if one.measure}
        self._places = {aim: place for place, aim in enumerate(stated, 1)}
        self.medians: dict[int, Objective] = dict(enumerate(stated.values(), 1))

    def added_to(self, rounds: pl.DataFrame) -> pl.DataFrame:
        """With these columns:

        ending        the place of its outcome in `OUTCOMES`
        goal_place    which goal it counts towards
        goal          its own aim or, if that cannot belong to today's goal, its context's
        value, bound  what `Objective.observe` reads from it
        was_hard      1 if it was lost or on the hard side of its goal, 0 if not, and null if that is unknown
        wanted        the chance that it was meant to have of that
        """
        ending = pl.coalesce(
            pl.when(pl.col("outcome") == name).then(pl.lit(place, pl.Int8))
            for place, name in enumerate(OUTCOMES)
        )
        rounds = rounds.with_columns(ending=ending, **self._stated_in(rounds["context"]).to_dict())
        rate = pl.when(pl.col("aim").is_between(0, 1)).then("aim").otherwise("goal")
        caught = pl.when(pl.col("ending") != QUIT).then((pl.col("ending") == CAUGHT).cast(pl.Float64))
        as_rates = rounds.with_columns(
            goal=rate, value=caught, bound=pl.lit(EXACTLY, pl.Int8), was_hard=caught, wanted=rate
        )
        for measure, objective in {one.measure: one for one in self.medians.values()}.items():
            places = [place for place, one in self.medians.items() if one.measure == measure]
            as_rates = as_rates.with_columns(
                pl.when(pl.col("goal_place").is_in(places))
                .then(column)
                .otherwise(column.name)
                .alias(column.name)
                for column in self._as_measured(rounds, objective)
            )
        return as_rates

    def _stated_in(self, contexts: pl.Series) -> pl.DataFrame:
        names = contexts.unique()
        stated = [self._objective_in(self._game.context_key(name)) for name in names]
        places = [self._places[one.aim] if one.measure else CATCH_RATE for one in stated]
        targets = [self._objective_in(name or None).target for name in names]
        own = names.to_frame().with_columns(
            goal_place=pl.Series(places, dtype=pl.Int32), goal=pl.Series(targets, dtype=pl.Float64)
        )
        return contexts.to_frame().join(own, "context", "left", maintain_order="left").drop("context")

    def _as_measured(self, rounds: pl.DataFrame, objective: Objective) -> pl.DataFrame:
        """Had every round aimed at this measure. An aim under an earlier goal may be in other units."""
        ending, duration, margin, measured, aim, target = (
            rounds[name].to_numpy()
            for name in ("ending", "duration", "margin", f"measure {objective.measure}", "aim", "goal")
        )
        values, bounds = objective.observe(Endings(ending, duration, margin, {objective.measure: measured}))
        shift = np.abs(objective.level(aim) - objective.level(target))
        is_experiment = (rounds["group"] != "").to_numpy() & ~np.isnan(aim)
        goal = np.where(is_experiment | (shift <= self._game.goal.challenge_step + ROUNDING), aim, target)
        past, harder = np.sign(values - goal), np.sign(objective.level(1) - objective.level(0))
        was_hard = np.where(bounds * past < 0, np.nan, (1 + harder * past) / 2)
        columns = {"goal": goal, "value": values, "bound": bounds.astype(np.int8), "was_hard": was_hard}
        return pl.DataFrame(columns, nan_to_null=True).with_columns(wanted=EVEN)
