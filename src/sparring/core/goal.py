"""What the designer wants, and the formula that says what is interesting."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from sparring.core.value import Count, Share, Value


class Formula(Value):
    """The parameters of interest and performance, by default those of Yannakakis and Hallam (2007).

    `weights` and `powers` are for challenge, behaviour diversity and spatial diversity, in that order.
    `entropy` says whose logarithm normalises the entropy: the visits, as printed, or the cells visited.
    `performance_weights` are for catching the player and for keeping them from eating.
    """

    weights: tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat] = (1, 2, 3)
    powers: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = (0.5, 1, 4)
    entropy: Literal["visits", "cells"] = "visits"
    performance_weights: tuple[NonNegativeFloat, NonNegativeFloat] = (1, 1)

    @model_validator(mode="after")
    def _something_counts(self) -> Self:
        if not (any(self.weights) and any(self.performance_weights)):
            raise ValueError("at least one weight must be above 0")
        return self


class Leeway(Value):
    """Expressions may move a player's target catch rate between these bounds: by a `step` each time that
    their last few `rounds` have all shown frustration, or all boredom."""

    lowest: Share
    highest: Share
    step: Share = Field(default=0.05, gt=0)
    rounds: Count = Field(default=3, ge=1, le=20)

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.lowest > self.highest:
            raise ValueError(f"lowest ({self.lowest:g}) must not be above highest ({self.highest:g})")
        return self


class Goal(Value):
    """The most interest at this catch rate. A setup moves at most `max_step` of each range per round."""

    catch_rate: Share = 0.5
    max_step: Share = Field(default=0.25, gt=0)
    formula: Formula = Formula()
    emotion: Leeway | None = None
