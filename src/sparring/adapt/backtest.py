"""What the rating would have forecast for each of a table's rounds, from the earlier ones alone."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.adapt import schedule
from sparring.adapt.history import History, row_of
from sparring.adapt.objectives import objectives_of
from sparring.adapt.predictors.rating import Next, Rating
from sparring.adapt.predictors.ratings import Ratings
from sparring.adapt.rounds import MOST_MEASURES, Rounds
from sparring.adapt.space import KnobBlock
from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.description import Description
from sparring.core.round import Round
from sparring.core.threads import serial_algebra

LONGEST_SPELL = (
    150  # of one player's rounds in a fit. More are cut into spells, which are fitted side by side
)
TYPICAL_PRACTICE = 5  # rounds


class ContextDifficulty(NamedTuple):
    """The catch rate or median of a typical player at the start setup, with its 95% interval."""

    value: float
    low: float
    high: float
    rounds: int


@serial_algebra()
def forecasts(
    game: Description, rounds: Sequence[Round], progress: Callable[[int], None] = lambda done: None
) -> tuple[Floats, dict[str, ContextDifficulty]]:
    """Each round's chance of being lost, or its median; and each context's difficulty after them all.

    The rating is refitted as often as a director's pool is, to the latest rounds in the order given.
    """
    ratings, table = Ratings(game, KnobBlock(game.knobs)), _Table(game, rounds)
    found, difficulties = np.full(len(rounds), np.nan), dict[str, ContextDifficulty]()
    for measure, objective in objectives_of(game, game.goal).items():
        is_aimed = np.array(
            [(game.goal_in(name).measure or "") == measure for name in table.rounds.context], bool
        )
        rating, done = ratings.of(objective, {}), 0
        while done < len(rounds):
            end = _next_fit(table.rounds.context, rating, done)
            fresh = np.arange(done, end)[is_aimed[done:end]]
            rows = table.with_earlier(fresh, is_aimed)
            if len(rows):
                found[rows[rows >= done]] = rating.forecasts(table.rounds.take(rows))[rows >= done]
            fit = ratings.fit(objective, table.pooled(end), rng=None)
            rating, done = ratings.of(objective, {measure: fit} if fit else {}), end
            progress(done)
        counts = Counter(table.rounds.context[is_aimed])
        difficulties |= {name: _difficulty(rating, name, count) for name, count in counts.items()}
    return found, difficulties


def _next_fit(contexts: NDArray[np.object_], rating: Rating[Any], done: int) -> int:
    """The row before which a director would fit its pool again."""
    fresh: Counter[str] = Counter()
    is_hurried = False
    for row in range(done, len(contexts)):
        fresh[name := contexts[row]] += 1
        is_hurried |= bool(name) and fresh[name] > rating.fit.contexts.effect_of(name).rounds / 4
        if schedule.is_due(done, row + 1 - done, is_hurried=is_hurried):
            return row + 1
    return len(contexts)


def _difficulty(rating: Rating[Any], context: str, rounds: int) -> ContextDifficulty:
    level = rating.base(Next(context, TYPICAL_PRACTICE))
    margin = 1.96 * np.sqrt(rating.fit.contexts.effect_of(context).variance + rating.fit.error[0] ** 2)
    low, value, high = np.sort(rating.objective.value(level + margin * np.array([-1, 0, 1]))).tolist()
    return ContextDifficulty(value, low, high, rounds)


class _Table:
    """All the rounds in the order played, and each player's among them."""

    def __init__(self, game: Description, rounds: Sequence[Round]) -> None:
        results = [one.result for one in rounds if one.result]
        counts = Counter(name for one in results for name in one.measures)
        names = [*game.stated_targets, *(name for name, _ in counts.most_common(MOST_MEASURES))]
        rows = [row_of(one) for one in rounds]
        everybody = History.model_construct(
            None,
            count=len(rounds),
            knobs={name: [one.setup.knobs.get(name) for one in rounds] for name in game.knobs},
            measures={name: [one.measures.get(name) for one in results] for name in names},
            **{column: [row[column] for row in rows] for column in (rows[0] if rows else ())},
        )
        numbers: dict[str, int] = {}
        self._player = np.array([numbers.setdefault(one.setup.player, len(numbers)) for one in rounds], int)
        order = np.argsort(self._player, kind="stable")
        self._theirs = np.split(order, np.cumsum(np.bincount(self._player))[:-1])
        earlier = np.zeros(len(rounds), int)
        earlier[order] = np.arange(len(order)) - np.searchsorted(self._player[order], self._player[order])
        self.rounds = Rounds.of([everybody], KnobBlock(game.knobs), ["", *names])
        self.rounds = self.rounds._replace(player=self._player, earlier=earlier)

    def with_earlier(self, rows: Ints, is_wanted: Bools) -> Ints:
        """These rows and their players' latest before them, player by player."""
        parts = [np.zeros(0, int)]
        for player in np.unique(self._player[rows]):
            theirs = self._theirs[player][is_wanted[self._theirs[player]]]
            first, end = np.searchsorted(theirs, [rows[0], rows[-1] + 1])
            parts.append(theirs[max(0, first - LONGEST_SPELL) : end])
        return np.concatenate(parts)

    def pooled(self, end: int) -> Rounds:
        """The latest rounds before this row, with those of the latest spells first."""
        rows = np.arange(max(0, end - schedule.POOLED_ROUNDS), end)
        spells = self._player[rows] * len(self._player) + self.rounds.earlier[rows] // LONGEST_SPELL
        order = np.argsort(-spells, kind="stable")
        return self.rounds.take(rows[order])._replace(
            player=np.unique(-spells[order], return_inverse=True)[1]
        )
