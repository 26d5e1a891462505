"""How a result depends on the team and on who it plays with: a Gaussian process."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sparring.adapt.packing import Labels, Table
from sparring.core.arrays import Bools, Floats, Ints

ERROR, HARD_SHARE, INTEREST = range(3)  # a round's results
NOISES = np.array([0.05, 0.15, 0.4, 1, 2.5])  # of a round, over the variance of what can be learned
# How a team's effect is shared: by everybody, by people of like personality, and by this player alone.
EVERYBODY, ALIKE, ALONE = 0.4, 0.45, 0.15
OWN_LEVEL = 0.5  # the variance of what a player brings, whatever the team
# And of the game's own. A plain mean would come mostly from good teams, and flatter the untried ones.
GAME_LEVEL = 1.0
ELSEWHERE = 0.4  # the share of all that which carries over to another context, or to far other settings


class Trials(NamedTuple):
    """A row is the mean of `counts` like rounds. Distances are in units over which a result may change
    altogether, and the player at hand is -1."""

    teams: Table
    people: Table
    settings: Table  # knobs and turnout
    contexts: Labels
    players: Labels
    counts: Table
    results: Table  # [row, result], or NaN

    @classmethod
    def joined(cls, parts: Sequence["Trials"]) -> "Trials":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, which: Bools | Ints) -> "Trials":
        return Trials._make(column[which] for column in self)


class GaussianProcess:
    """Of one result, fitted to the rounds in which it is known. With none it is flat, at `usual`."""

    def __init__(self, rounds: Trials, result: int, usual: float) -> None:
        self._rounds = rounds = rounds.take(~np.isnan(rounds.results[:, result]))
        trust, count = np.sqrt(rounds.counts), len(rounds.counts) + 2
        sizes, axes = np.linalg.eigh(_covariance(rounds, rounds) * np.outer(trust, trust))
        self._axes, self._usual = axes * trust[:, None], usual
        self._along, spreads = self._axes.T @ (rounds.results[:, result] - usual), sizes + NOISES[:, None]
        scales = ((self._along**2 / spreads).sum(axis=1) + 0.05) / count
        likeliest = (count * np.log(scales) + np.log(spreads).sum(axis=1)).argmin()
        self._spreads, self._scale = spreads[likeliest], scales[likeliest]

    def at(self, candidates: Trials) -> tuple[Floats, Floats]:
        """The expected results, and how unsure each is."""
        linked = _covariance(candidates, self._rounds) @ self._axes
        unexplained = EVERYBODY + ALIKE + ALONE + OWN_LEVEL + GAME_LEVEL - linked**2 @ (1 / self._spreads)
        return self._usual + linked @ (self._along / self._spreads), np.sqrt(
            self._scale * unexplained.clip(0)
        )


class TeamPredictor(NamedTuple):
    """What teams would achieve in the `coming` round, which lacks only its team."""

    rounds: Trials
    coming: Trials
    embedded: Callable[[Floats], Floats]  # from points of the roster to `Trials.teams`
    wanted: float  # the share of hard rounds

    def knows(self, result: int) -> bool:
        return not np.isnan(self.rounds.results[:, result]).all()

    def of(self, result: int) -> Callable[[Floats], tuple[Floats, Floats]]:
        """A function from points to the expected results and their standard errors."""
        process = GaussianProcess(
            self.rounds, result, usual={ERROR: 0.5, HARD_SHARE: self.wanted}.get(result, 0)
        )
        return lambda points: process.at(self.coming._replace(teams=self.embedded(points)))


def _covariance(ours: Trials, theirs: Trials) -> Floats:
    """Any of our columns may have one row, for all. Unknown people are any of theirs."""
    teams, people, settings = (_likeness(*pair) for pair in zip(ours[:3], theirs[:3], strict=True))
    if np.isnan(ours.people).any():
        people = _likeness(theirs.people, theirs.people).sum(axis=0) / max(len(theirs.people), 1)
    same, here = ours.players[:, None] == theirs.players, ours.contexts[:, None] == theirs.contexts
    shared = teams * (EVERYBODY + ALIKE * people + ALONE * same) + OWN_LEVEL * (people + same) / 2
    return np.asarray(GAME_LEVEL + (ELSEWHERE + (1 - ELSEWHERE) * settings * here) * shared)


def _likeness(ours: Floats, theirs: Floats) -> Floats:
    squares = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    return np.asarray(np.exp(-squares.clip(0) / 2))
