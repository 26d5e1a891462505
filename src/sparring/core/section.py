"""A table in a game's file that hands the game to a simulator from some package."""

from abc import abstractmethod
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from sparring.core.errors import CAUSES, explain_invalid
from sparring.core.value import Value


class Section(Value):
    """A package registers a subclass under `sparring.sections`, by the table's name."""

    def with_files_from(self, folder: Path) -> Self:
        """With any files that it names read in, so that the description stands alone."""
        return self

    @abstractmethod
    def game(self, description: Any) -> Any:
        """The `Game` for the `Description` that holds this section."""


def read_section(name: str, table: object) -> Section:
    for entry in entry_points(group="sparring.sections", name=name):
        kind: type[Section] = entry.load()
        try:
            return kind.model_validate(table)
        except ValidationError as error:
            faults = [{**fault, "loc": (name, *fault["loc"])} for fault in error.errors()]
            raise ValueError(explain_invalid(faults)[:-1]) from error
    raise ValueError(f"{name:.80}: {CAUSES['extra_forbidden']}")
