"""How work is spread. Methods take a `Spread`, and never know whether a cluster is behind it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple


class Spread(NamedTuple):
    """`map` gives results in order. Its function and items must survive pickling."""

    map: Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
    workers: int


HERE = Spread(map, workers=1)  # simulators still use every core
