"""A result as JSON, which a game sends to the service and a simulator prints."""

from collections.abc import Callable
from typing import Annotated, Literal, Self, TypeVar

import polars as pl
from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    WrapValidator,
    model_validator,
)

from sparring.core.bounds import FEW_FIELDS, AtMost, Bounded, sent_as
from sparring.core.change import MOST_CHANGES, Change
from sparring.core.personality import MOST_ACTIONS, Decision
from sparring.core.round import TRACE_COLUMNS, Ending, Event, Result, Series
from sparring.core.sent_brains import BrainOrScript
from sparring.core.value import LARGEST, Name, Number, Share

LONGEST_TRACE = 100_000  # rows, and points in a series
MOST_EVENTS, MOST_DECISIONS, MOST_SERIES, MOST_MEASURES, MOST_NPCS = 20_000, 10_000, 256, 1_000, 10_000
LONGEST_REASON = 2_000

Item = TypeVar("Item")
Column = Annotated[list[Item], AtMost(LONGEST_TRACE)]
Fitness = Annotated[dict[Name, Number], AtMost(MOST_NPCS)]
Measures = Annotated[dict[Name, Number], AtMost(MOST_MEASURES)]
Weights = Annotated[dict[Name, Share], AtMost(2 * MOST_ACTIONS)]  # the adaptable actions, and the fixed
SentBrains = Annotated[dict[Name, BrainOrScript], AtMost(MOST_NPCS)]
SentPersonalities = Annotated[dict[Name, Weights], AtMost(MOST_NPCS)]


def as_text(given: object) -> object:
    """Godot sends the floor 9 as 9.0."""
    if isinstance(given, int | float) and not isinstance(given, bool) and abs(given) <= LARGEST:
        return given if given % 1 else str(int(given))
    return given


Label = Annotated[Name, BeforeValidator(as_text), WithJsonSchema({"type": ["string", "integer"]})]
EMPTY_IS_NULL = BeforeValidator(lambda given: None if given == "" else given)  # for engines without null
ContextName = Annotated[Label | None, EMPTY_IS_NULL]


def _or_null(given: object, handler: Callable[[object], object]) -> object:
    try:
        return handler(given)
    except ValidationError:
        return None


UNUSABLE_IS_NULL = WrapValidator(_or_null)  # for an extra, which is not worth losing a round for
Liking = Annotated[Share, BeforeValidator(lambda given: float(given) if isinstance(given, bool) else given)]


class Trace(Bounded):
    """A log's columns, as equally long arrays. Its other columns are ignored."""

    model_config = ConfigDict(extra="ignore")

    time: Column[Number]
    actor: Column[Label]
    role: Column[Literal["player", "opponent", "ally"]]
    x: Column[Number]
    y: Column[Number]
    state: Column[ContextName] | None = None

    @model_validator(mode="after")
    def _equally_long(self) -> Self:
        for name, column in self:
            if column is not None and len(column) != len(self.time):
                raise ValueError(f"{name} has {len(column)} values, but time has {len(self.time)}")
        return self

    def frame(self) -> pl.DataFrame | None:
        columns = dict(self) | {"state": self.state or [None] * len(self.time)}
        return pl.DataFrame(columns, TRACE_COLUMNS) if self.time else None


class SentSeries(Series, Bounded):
    times: Column[Number]
    values: Column[Number | None]


class SentChange(Change, Bounded):
    brains: SentBrains = {}
    personalities: SentPersonalities = {}
    reason: str = Field(default="", max_length=LONGEST_REASON)
    fitness: Fitness = {}
    measures: Measures = {}


class SentResult(Ending, Bounded):
    fitness: Fitness = {}
    events: Annotated[list[Annotated[Event, FEW_FIELDS]], AtMost(MOST_EVENTS)] = []
    measures: Measures = {}
    series: Annotated[dict[Name, Annotated[Series, sent_as(SentSeries, Series)]], AtMost(MOST_SERIES)] = {}
    decisions: Annotated[list[Decision], AtMost(MOST_DECISIONS)] = []
    absent: Annotated[list[Name], AtMost(MOST_NPCS)] = []
    changes: Annotated[list[Annotated[Change, sent_as(SentChange, Change)]], AtMost(MOST_CHANGES)] = []
    rating: Annotated[Liking | None, UNUSABLE_IS_NULL] = Field(
        default=None,
        exclude_if=lambda given: given is None,
        description="How much the player liked it: 0 to 1, or a boolean. Anything else is ignored.",
    )
    trace: Trace | None = None

    def result(self) -> Result:
        """It is not validated again, which would take longer than reading it did."""
        fields = {name: getattr(self, name) for name in Ending.model_fields}
        return Result.model_construct(**fields, trace=self.trace and self.trace.frame())
