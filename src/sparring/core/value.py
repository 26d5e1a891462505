"""The base of everything that is validated and travels as JSON."""

from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict

from sparring.core.errors import reported_as
from sparring.core.files import read_text, replacing


class Value(BaseModel):
    """Immutable and finite. An unknown field is a mistake, most often a misspelling."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Document(Value):
    """A value that users keep in a JSON file."""

    kind: ClassVar[str]
    max_bytes: ClassVar[int]

    format: Literal[1] = 1

    def save(self, path: str | Path) -> None:
        with replacing(Path(path)) as draft:
            draft.write_text(self.model_dump_json() + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with reported_as(f"{path} is not a {cls.kind}"):
            return cls.model_validate_json(read_text(Path(path), cls.max_bytes))
