"""The base of everything that is validated and travels as JSON."""

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Immutable and finite. An unknown field is a mistake, most often a misspelling."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
