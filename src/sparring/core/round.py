"""One life, level or encounter, as it was played."""

from typing import Literal, get_args

import polars as pl
from pydantic import ConfigDict, Field, NonNegativeFloat, field_validator

from sparring.core.setup import Setup
from sparring.core.value import Value

Outcome = Literal["caught", "won", "timeout", "quit"]
Origin = Literal["person", "bot", "pilot"]

# In arrays and kernels an outcome is its index here.
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
CAUGHT, WON, TIMEOUT, QUIT = range(4)
UNKNOWN = -1

ROLES = ("player", "opponent", "ally")
TRACE_COLUMNS = {
    "time": pl.Float64,
    "actor": pl.String,
    "role": pl.String,
    "x": pl.Float64,
    "y": pl.Float64,
    "state": pl.String,
}


class Event(Value):
    time: float
    name: str


class Series(Value):
    times: list[float]
    values: list[float | None]


class Result(Value):
    """What a game reports. `trace` has a row per actor per moment, as a data frame or a dict of columns."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    duration: NonNegativeFloat
    outcome: Outcome
    origin: Origin = "person"
    trace: pl.DataFrame | None = Field(default=None, exclude=True)
    events: list[Event] = []
    measures: dict[str, float] = {}
    series: dict[str, Series] = {}

    @field_validator("trace", mode="plain")
    @classmethod
    def _tidy_trace(cls, given: pl.DataFrame | dict[str, list[object]] | None) -> pl.DataFrame | None:
        if given is None:
            return None
        try:
            trace = pl.DataFrame(given, strict=False)
            if "state" not in trace.columns:
                trace = trace.with_columns(state=None)
            trace = trace.select(pl.col(name).cast(kind) for name, kind in TRACE_COLUMNS.items())
        except (pl.exceptions.PolarsError, TypeError) as error:
            cause = str(error).splitlines()[0]
            raise ValueError(f"needs equally long columns time, actor, role, x and y ({cause})") from error
        sound = pl.all_horizontal(
            pl.col("time", "x", "y").is_finite(), pl.col("actor").is_not_null(), pl.col("role").is_in(ROLES)
        )
        if not trace.select(sound.fill_null(False).all()).item():
            raise ValueError(f"every row needs an actor, a finite time, x and y, and a role from {ROLES}")
        return trace

    def same_as(self, other: "Result") -> bool:
        if self.trace is None or other.trace is None:
            same_trace = self.trace is other.trace
        else:
            same_trace = self.trace.equals(other.trace)
        return same_trace and self.model_dump() == other.model_dump()


class Round(Value):
    """A setup, the game it was played in, and its result once that is reported."""

    setup: Setup
    game: str
    variant: str
    version: str
    context: str | None = None
    result: Result | None = None

    @property
    def finished_trace(self) -> pl.DataFrame | None:
        """Its trace, unless it was quit: a player who has walked away is no guide to how they play."""
        return self.result.trace if self.result and self.result.outcome != "quit" else None
