"""The one kind of error that users see."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

Choice = TypeVar("Choice")


class SparringError(Exception):
    """A mistake in the input. The message names the place, the cause and the fix."""


class ConflictError(SparringError):
    """A round was reported again with another result."""


def choose(kind: str, name: str, options: Mapping[str, Choice]) -> Choice:
    if name not in options:
        raise SparringError(f"There is no {kind} called {name!r}. Choose from: {', '.join(options)}.")
    return options[name]


@contextmanager
def reported_as(place: object) -> Iterator[None]:
    """Turn a failure to read, write or validate into a message that starts with `place`."""
    from pydantic import ValidationError  # slow to import, and `--help` passes through this module

    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        is_unknown = first["type"] == "extra_forbidden"
        cause = "there is no such field" if is_unknown else first["msg"].removeprefix("Value error, ")
        raise SparringError(": ".join(filter(None, [str(place), field, cause])) + ".") from error
    except UnicodeError as error:
        raise SparringError(f"{place}: this is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise SparringError(f"{place}: {error.strerror or error}.") from error
