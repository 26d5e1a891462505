"""A bounded number, whole number or choice of a game's."""

import math
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, PlainValidator, StrictBool, WithJsonSchema, model_validator

from sparring.core.axis import Axis
from sparring.core.value import LARGEST, Value, check_name

MOST_CHOICES = 32
WIDE = 30  # high over low, from which a knob that starts near its low end is taken to work by ratios


def _number_or_text(given: object) -> int | float | str:
    if isinstance(given, str):
        return check_name(given)
    if isinstance(given, bool) or not isinstance(given, int | float):
        raise ValueError("must be a number or, for a choice, text")
    if not abs(given) <= LARGEST:
        raise ValueError(f"must be finite, and within ±{LARGEST:g}")
    return given


Setting = Annotated[
    int | float | str, PlainValidator(_number_or_text), WithJsonSchema({"type": ["number", "string"]})
]


class Knob(Value):
    """From `low` to `high`, or one of its `choices`. `harder` says which way is, if that is known."""

    low: Setting | None = None
    high: Setting | None = None
    choices: list[Setting] = Field(default=[], max_length=MOST_CHOICES)
    start: Setting | None = None
    whole: StrictBool | None = None
    harder: Literal["up", "down"] | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.choices:
            if (self.low, self.high, self.whole) != (None, None, None):
                raise ValueError("a knob with choices takes no low, high or whole")
            if not 2 <= len(set(self.choices)) == len(self.choices):
                raise ValueError("choices must be two or more different values")
        else:
            for key in ("low", "high"):
                if not isinstance(end := getattr(self, key), int | float):
                    raise ValueError(f"{key} must be a number, unless the knob has choices")
                if self.whole and end % 1:
                    raise ValueError(f"{key} ({end}) must be a whole number, as the knob is whole")
            if self.bounds[0] >= self.bounds[1]:
                raise ValueError(f"low ({self.low}) must be below high ({self.high})")
        if self.start is not None and not self.allows(self.start):
            raise ValueError(f"start ({self.start!r}) must be {self.allowed}")
        return self

    @property
    def bounds(self) -> tuple[float, float]:
        """A choice counts by its place in the list."""
        return (0, len(self.choices) - 1) if self.choices else (float(self.low or 0), float(self.high or 0))

    @property
    def is_whole(self) -> bool:
        """Unless `whole` says so, TOML's own types do: 1 to 6 is whole, and 1.0 to 6.0 is not."""
        written_whole = not any(isinstance(one, float) for one in (self.low, self.high, self.start))
        return bool(self.choices) or (written_whole if self.whole is None else self.whole)

    @property
    def first(self) -> Setting:
        """Its start, by default the middle."""
        return self.setting(sum(self.bounds) / 2 if self.start is None else self.number(self.start))

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"one of {', '.join(map(repr, self.choices))}"
        return f"a {'whole ' * self.is_whole}number from {self.low} to {self.high}"

    def axis(self, name: str) -> Axis:
        """The knob as methods see it."""
        (low, high), start = self.bounds, self.number(self.first)
        return Axis(
            name,
            low,
            high,
            start,
            harder={"up": 1, "down": -1, None: 0}[self.harder],
            is_whole=self.is_whole,
            is_choice=bool(self.choices),
            is_logarithmic=low > 0 and high >= WIDE * low and start < low + (high - low) / 5,
        )

    def allows(self, setting: Setting) -> bool:
        number = self.number(setting)
        return self.bounds[0] <= number <= self.bounds[1] and not (self.is_whole and number % 1)

    def number(self, setting: Setting | None) -> float:
        return self.numbers([setting])[0]

    def numbers(self, settings: Iterable[Setting | None]) -> list[float]:
        """NaN for what this knob cannot take."""
        if choices := self.choices:
            return [choices.index(one) if one in choices else math.nan for one in settings]
        return [math.nan if one is None or isinstance(one, str) else one for one in settings]

    def setting(self, number: float) -> Setting:
        number = min(max(number, self.bounds[0]), self.bounds[1])
        if self.choices:
            return self.choices[round(number)]
        return round(number) if self.is_whole else float(number)
