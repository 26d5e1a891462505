"""The JSON bodies of requests and replies."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Literal
from urllib.parse import unquote

from pydantic import BeforeValidator, ConfigDict, Discriminator, Field, Tag, ValidationError, WrapValidator

from sparring.core.bounds import MOST_FIELDS, AtMost, Bounded
from sparring.core.change import Change
from sparring.core.errors import explain_invalid
from sparring.core.goal import Challenge
from sparring.core.knob import Setting
from sparring.core.party import LARGEST_PARTY
from sparring.core.round import Duration, Outcome
from sparring.core.sent_result import (
    EMPTY_IS_NULL,
    UNUSABLE_IS_NULL,
    ContextName,
    Label,
    Liking,
    SentBrains,
    SentPersonalities,
    SentResult,
    as_text,
)
from sparring.core.setup import Mode, Setup
from sparring.core.value import Name, NameOrEmpty, Number, Value, has_controls

LONGEST_WAIT = 60  # seconds
MOST_RESULTS = 25  # in one exchange
LAST_SECOND = 1e11  # in the year 5138, and as milliseconds in 1973

PathName = Annotated[Name, BeforeValidator(unquote)]
Wait = Annotated[float, Field(ge=0, le=LONGEST_WAIT, description="Seconds that learning may take.")]


class Circumstances(Bounded):
    context: ContextName = Field(default=None, description="The situation, such as the floor or the class.")
    challenge: Annotated[Challenge | None, EMPTY_IS_NULL] = Field(
        default=None, description="The player's choice. Opening a round stores it as their preference."
    )


class RoundRequest(Circumstances):
    party: Annotated[list[Label], AtMost(LARGEST_PARTY - 1)] = Field(
        default=[], description="The other players who share this round."
    )
    tokens: Annotated[dict[Name, NameOrEmpty], AtMost(LARGEST_PARTY)] = Field(
        default={}, repr=False, description="With keys: each of theirs, by name."
    )
    group: NameOrEmpty = Field(default="", description="In an experiment, the one played in offline so far.")


class OfflineSetup(Bounded):
    """The setup of a round that was played offline. A whole setup will do: its other fields are ignored."""

    model_config = ConfigDict(extra="ignore")

    knobs: Annotated[dict[Name, Setting], AtMost(MOST_FIELDS)] = {}
    brains: SentBrains = {}
    personalities: SentPersonalities = {}
    mode: Mode = "ladder"
    version: NameOrEmpty = Field(default="", description="Of the game, if from an older ladder or server.")
    group: NameOrEmpty = Field(default="", description="In an experiment, the one that it was played in.")
    party: Annotated[list[NameOrEmpty], AtMost(LARGEST_PARTY)] = Field(
        default=[], description="With one, the round must have been handed out."
    )


def _in_seconds(given: object) -> object:
    """Milliseconds and finer units show in its size. Text is ISO 8601, and tells nothing without its zone."""
    if isinstance(given, str):
        at = datetime.fromisoformat(given)
        return at.timestamp() if at.tzinfo else None
    if isinstance(given, int | float) and given > LAST_SECOND:
        return next((given / unit for unit in (10**3, 10**6, 10**9) if given < LAST_SECOND * unit), None)
    return given


class Report(SentResult, Circumstances):
    setup: OfflineSetup | None = None
    played_at: Annotated[Number | None, BeforeValidator(_in_seconds), UNUSABLE_IS_NULL] = Field(
        default=None,
        description="When an offline round was played, in seconds since 1970. An unusable one is ignored.",
    )

    def played(self) -> Setup | None:
        return Setup(**dict(self.setup)) if self.setup else None


class Progress(SentResult):
    """A checkpoint: the round so far. It has a result's parts, with a `time` and no ending."""

    duration: Duration = Field(alias="time", description="Since the round began.")
    outcome: Literal["timeout"] = Field(default="timeout", description="Leave it out.")


class Adjustment(Value):
    change: Change | None = Field(default=None, description="Null if the NPCs should stay as they are.")


class Receipt(Value):
    id: str


class NextRound(RoundRequest):
    key: Name | None = Field(default=None, description="A repeat gets the same round.")
    wait: Wait = 0


class NamedReport(Report):
    id: Label


class Rating(Bounded):
    rating: Liking = Field(description="How much the player liked the round: 0 to 1, or a boolean.")


class NamedRating(Rating):
    id: Label = Field(description="Any, to find the answer by.")
    rates: Label = Field(description="The round's id.")


class Invalid(Value):
    """Stands for a part of an exchange that has a mistake, so that the other parts can still be taken."""

    id: str
    error: str


def _or_invalid(kind: type[Value]) -> WrapValidator:
    def validate(given: object, handler: Callable[[object], Value]) -> Value:
        try:
            return handler(given)
        except ValidationError as error:
            name = as_text(given.get("id")) if isinstance(given, dict) else None
            sent = name if isinstance(name, str) and not has_controls(name) else ""
            return Invalid(id=sent[:1_000], error=explain_invalid(error.errors(), kind))

    return WrapValidator(validate)


def _kind_of_upload(given: object) -> str:
    return "rating" if isinstance(given, dict) and "rates" in given else "result"


Upload = Annotated[
    Annotated[NamedReport, _or_invalid(NamedReport), Tag("result")]
    | Annotated[NamedRating, _or_invalid(NamedRating), Tag("rating")],
    Discriminator(_kind_of_upload),
]


class Exchange(Bounded):
    results: Annotated[list[Upload], AtMost(MOST_RESULTS)] = Field(
        default=[], description="Oldest first. A rating may follow its round's result."
    )
    next: Annotated[NextRound | None, _or_invalid(NextRound)] = Field(
        default=None, description="The round to open once they are stored."
    )


class Verdict(Value):
    """What reporting this result alone would have been answered with."""

    id: str
    status: int = 200
    error: str | None = None


class Exchanged(Value):
    results: list[Verdict]
    setup: Setup | None = None
    error: str | None = Field(default=None, description="Why `next` was refused.")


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


class NewPlayer(Bounded):
    player: Label | None = Field(default=None, description="Left out, the service makes one up.")
    token: Annotated[str, Field(pattern="^[!-~]*$", min_length=32, max_length=200)] | None = Field(
        default=None, repr=False, description="A random secret of the client's own makes it safe to repeat."
    )


class Account(Value):
    player: str
    token: str = Field(description="Shown only this once.")


class Erased(Value):
    rounds: int


class Lingering(Erased):
    pending: str = "Copies stay on the disk while another program is using the file, or the disk is full."


class ErrorReply(Value):
    error: str = Field(description="The field, and what is wrong with it.")
