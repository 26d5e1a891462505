"""What is kept of a player's last rounds: columns of raw values, which suit any version of the game."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np

from sparring.adapt.objectives import Endings
from sparring.adapt.space import KnobBlock
from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.description import Description
from sparring.core.round import OUTCOMES, Round
from sparring.core.simulator import Coverage
from sparring.core.value import Value

REMEMBERED = 50  # rounds; also the most that one player can add to a pool
MOST_MEASURES = 32  # of a round. Those that a goal names come first


class History(Value):
    """A list for each column, oldest round first. The context "" stands for none."""

    count: int = 0  # of all their rounds, remembered or not
    number: list[int] = []
    context: list[str] = []
    outcome: list[int] = []
    duration: list[float] = []
    margin: list[float | None] = []
    coverage: list[tuple[float, float, float] | None] = []
    knobs: dict[str, list[int | float | str | None]] = {}
    measures: dict[str, list[float | None]] = {}

    def extended(self, round: Round, game: Description, keep: int = REMEMBERED) -> "History":
        result = round.result
        assert result
        row = {
            "number": round.setup.number,
            "context": round.context or "",
            "outcome": OUTCOMES.index(result.outcome),
            "duration": result.duration,
            "margin": result.margin,
            "coverage": round.coverage,
        }
        aimed = [name for name in game.stated_targets if name in result.measures]
        measures = islice(dict.fromkeys([*aimed, *result.measures]), MOST_MEASURES)
        return self.model_copy(
            update={
                "count": self.count + 1,
                **{name: [*getattr(self, name), value][-keep:] for name, value in row.items()},
                "knobs": self._with_row(self.knobs, round.setup.knobs, game.knobs, keep),
                "measures": self._with_row(self.measures, result.measures, measures, keep),
            }
        )

    def _with_row(
        self, columns: Mapping[str, list[Any]], row: Mapping[Any, Any], names: Iterable[Any], keep: int
    ) -> dict[str, list[Any]]:
        """A column goes once it is empty."""
        row, unknown = {name: row.get(name) for name in names}, [None] * len(self.outcome)
        longer = {name: [*columns.get(name, unknown), row.get(name)][-keep:] for name in {**columns, **row}}
        return {name: column for name, column in longer.items() if column.count(None) < len(column)}

    def last_knobs(self, context: str, knobs: KnobBlock) -> Floats:
        """The point of the last round in this context, or else of the last round of all."""
        back = self.context[::-1].index(context) if context in self.context else 0
        played = {name: [column[-1 - back]] for name, column in self.knobs.items()}
        return knobs.snapped(knobs.played(played, 1)[0].clip(0, 1))

    def endings(self, measure: str) -> Endings:
        """With this one of their measures."""
        return _endings_of([self], measure)


class Rounds(NamedTuple):
    """Players' histories as arrays, one player after another. What is unknown is NaN."""

    player: Ints
    earlier: Ints  # how many rounds they had played, remembered or not
    points: Floats  # the knobs
    context: list[str]
    simulated: Floats  # the level by which a twin found the round harder than its goal, or 0
    coverage: Coverage
    endings: Endings

    @classmethod
    def of(cls, histories: Sequence[History], knobs: KnobBlock, measure: str) -> Self:
        lengths = [len(one.outcome) for one in histories]
        covered = [row or (np.nan,) * 3 for one in histories for row in one.coverage]
        return cls(
            player=np.repeat(np.arange(len(histories)), lengths),
            earlier=np.concatenate([np.arange(one.count - len(one.outcome), one.count) for one in histories]),
            points=np.vstack([knobs.played(one.knobs, len(one.outcome)) for one in histories]),
            context=[name for one in histories for name in one.context],
            simulated=np.zeros(sum(lengths)),
            coverage=Coverage(*np.reshape(covered, (-1, 3)).T),
            endings=_endings_of(histories, measure),
        )

    def take(self, rows: Bools) -> "Rounds":
        """With the players that are left numbered from 0 again."""
        *endings, measures = self.endings
        return Rounds(
            player=np.unique(self.player[rows], return_inverse=True)[1],
            earlier=self.earlier[rows],
            points=self.points[rows],
            context=[self.context[row] for row in np.flatnonzero(rows)],
            simulated=self.simulated[rows],
            coverage=Coverage._make(column[rows] for column in self.coverage),
            endings=Endings._make(
                [*(one[rows] for one in endings), {name: one[rows] for name, one in measures.items()}]
            ),
        )

    def by_turns(self) -> list[Ints]:
        """The rows of everybody's first round, then of their second, and so on."""
        places = np.arange(len(self.player)) - np.searchsorted(self.player, self.player)
        return [np.flatnonzero(places == place) for place in range(places.max(initial=-1) + 1)]


def _endings_of(histories: Sequence[History], measure: str) -> Endings:
    def joined(columns: Iterable[Sequence[Any]], kind: type = float) -> Any:
        return np.array([value for column in columns for value in column], kind)

    return Endings(
        joined((one.outcome for one in histories), int),
        joined(one.duration for one in histories),
        joined(one.margin for one in histories),
        {measure: joined(one.measures.get(measure, [None] * len(one.outcome)) for one in histories)},
    )
