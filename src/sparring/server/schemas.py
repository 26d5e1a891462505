"""The JSON bodies of requests and replies."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote

from pydantic import BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from sparring.core.goal import Challenge
from sparring.core.knob import Setting
from sparring.core.party import LARGEST_PARTY
from sparring.core.round import Ending, Outcome, Result
from sparring.core.setup import Brains, Mode, Setup
from sparring.core.value import LARGEST, Name, NameOrEmpty, Number, Share, Value

LONGEST_TRACE = 100_000  # rows


def _as_text(given: object) -> object:
    """Godot sends the floor 9 as 9.0."""
    if isinstance(given, int | float) and not isinstance(given, bool) and abs(given) <= LARGEST:
        return given if given % 1 else str(int(given))
    return given


Label = Annotated[Name, BeforeValidator(_as_text), WithJsonSchema({"type": ["string", "integer"]})]
EMPTY_IS_NULL = BeforeValidator(lambda given: None if given == "" else given)  # for engines without null
ContextName = Annotated[Label | None, EMPTY_IS_NULL]
PathName = Annotated[Name, BeforeValidator(unquote)]


def _column() -> Any:
    return Field(max_length=LONGEST_TRACE, fail_fast=True)


class Trace(Value):
    """A log's columns, as equally long arrays. Its other columns are ignored."""

    model_config = ConfigDict(extra="ignore")

    time: list[Number] = _column()
    actor: list[Label] = _column()
    role: list[Literal["player", "opponent", "ally"]] = _column()
    x: list[Number] = _column()
    y: list[Number] = _column()
    state: Annotated[list[ContextName], _column()] | None = None

    @model_validator(mode="after")
    def _equally_long(self) -> Self:
        for name, column in self:
            if column is not None and len(column) != len(self.time):
                raise ValueError(f"{name} has {len(column)} values, but time has {len(self.time)}")
        return self


class Circumstances(Value):
    context: ContextName = Field(default=None, description="The situation, such as the floor or the class.")
    challenge: Annotated[Challenge | None, EMPTY_IS_NULL] = Field(
        default=None, description="The player's choice. Opening a round stores it as their preference."
    )


class RoundRequest(Circumstances):
    party: list[Label] = Field(
        default=[], max_length=LARGEST_PARTY - 1, description="The other players who share this round."
    )
    tokens: dict[Name, NameOrEmpty] = Field(
        default={}, max_length=LARGEST_PARTY, repr=False, description="With keys: each of theirs, by name."
    )


class OfflineSetup(Value):
    """The setup of a round that was played offline. A whole setup will do: its other fields are ignored."""

    model_config = ConfigDict(extra="ignore")

    knobs: dict[Name, Setting] = {}
    brains: Brains = {}
    personalities: dict[Name, dict[Name, Share]] = {}
    mode: Mode = "ladder"
    version: NameOrEmpty = Field(default="", description="Of the game, if from an older ladder or server.")
    party: list[NameOrEmpty] = Field(
        default=[], max_length=LARGEST_PARTY, description="With one, the round must have been handed out."
    )


class Report(Ending, Circumstances):
    trace: Trace | None = None
    setup: OfflineSetup | None = None

    def result(self) -> Result:
        trace = self.trace and {name: column for name, column in self.trace if column is not None}
        return Result.model_validate(
            {**{name: getattr(self, name) for name in Ending.model_fields}, "trace": trace}
        )

    def played(self) -> Setup | None:
        return Setup(**dict(self.setup), reason="Played offline.") if self.setup else None


class Receipt(Value):
    id: str


class RoundSummary(Value):
    """A round. One that was never reported has a null outcome."""

    id: str
    number: int
    context: str | None
    outcome: Outcome | None
    duration: float | None
    knobs: dict[str, Setting]
    personalities: dict[str, dict[str, float]]
    reason: str
    party: list[str]


class RoundPage(Value):
    rounds: list[RoundSummary]
    next: str | None = Field(description="The path of the next page.")


class NewPlayer(Value):
    player: Label | None = Field(default=None, description="Left out, the service makes one up.")


class Account(Value):
    player: str
    token: str = Field(description="Shown only this once.")


class Erased(Value):
    rounds: int


class ErrorReply(Value):
    error: str = Field(description="The field, and what is wrong with it.")
