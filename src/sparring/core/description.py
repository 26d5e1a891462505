"""What a game tells Sparring about itself."""

from typing import Self

from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from sparring.core.goal import Goal
from sparring.core.value import Value


class Scale(Value):
    """A game's units of space and time, which interest is measured in.

    `tick` is the time an opponent takes to cross a `cell`. Rounds are expected to last from `t_min` to
    `t_max`, and the player to eat from `e_min` to `e_max` pellets, in games that have any.
    """

    cell: PositiveFloat
    tick: PositiveFloat
    t_min: NonNegativeFloat
    t_max: PositiveFloat
    e_min: NonNegativeFloat | None = None
    e_max: PositiveFloat | None = None

    @model_validator(mode="after")
    def _ranges_rise(self) -> Self:
        if self.t_min >= self.t_max:
            raise ValueError(f"t_min ({self.t_min:g}) must be below t_max ({self.t_max:g})")
        if self.e_min is not None and self.e_max is not None and self.e_min >= self.e_max:
            raise ValueError(f"e_min ({self.e_min:g}) must be below e_max ({self.e_max:g})")
        return self


class Description(Value):
    """Each `variant` of a game has its own history; `version` changes whenever its rules do."""

    name: str
    variant: str
    version: str
    scale: Scale
    opponents: str = "opponents"  # what reasons call them
    goal: Goal = Goal()
