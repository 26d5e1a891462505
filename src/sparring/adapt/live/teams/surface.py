"""How a result depends on the team and on who it plays with: a Gaussian process."""

from typing import NamedTuple

import numpy as np

from sparring.core.arrays import Bools, Floats, Ints

NOISES = np.array([0.05, 0.15, 0.4, 1, 2.5])  # of a round, over the variance of what can be learned
# How a team's effect is shared: by everybody, by people of like personality, and by this player alone.
EVERYBODY, ALIKE, ALONE = 0.4, 0.45, 0.15
OWN_LEVEL = 0.5  # the variance of what a player brings, whatever the team
# And of the game's own. A plain mean would come mostly from good teams, and flatter the untried ones.
GAME_LEVEL = 2.0


class Rounds(NamedTuple):
    """Distances are in units over which a result may change altogether. The player at hand is -1."""

    teams: Floats
    people: Floats
    settings: Floats  # knobs, turnout and context
    players: Ints

    def take(self, which: Bools) -> "Rounds":
        return Rounds._make(column[which] for column in self)


class Surface:
    """Fitted to the rounds whose result is known. With none it is flat, at `usual`."""

    def __init__(self, rounds: Rounds, results: Floats, usual: float) -> None:
        known = ~np.isnan(results)
        self._rounds, results = rounds.take(known), results[known]
        sizes, self._axes = np.linalg.eigh(_covariance(self._rounds, self._rounds))
        along, spreads = self._axes.T @ (results - usual), sizes + NOISES[:, None]
        scales = ((along**2 / spreads).sum(axis=1) + 0.05) / (len(results) + 2)
        likeliest = ((len(results) + 2) * np.log(scales) + np.log(spreads).sum(axis=1)).argmin()
        self._spreads, self._scale = spreads[likeliest], scales[likeliest]
        self._level, self._along = usual, along

    def at(self, candidates: Rounds) -> tuple[Floats, Floats]:
        """The expected results, and how unsure each is."""
        linked = _covariance(candidates, self._rounds) @ self._axes
        unexplained = EVERYBODY + ALIKE + ALONE + OWN_LEVEL + GAME_LEVEL - linked**2 @ (1 / self._spreads)
        return self._level + linked @ (self._along / self._spreads), np.sqrt(
            self._scale * unexplained.clip(0)
        )


def _covariance(ours: Rounds, theirs: Rounds) -> Floats:
    """Any of our columns may have one row, for all."""
    teams, people, settings = (_likeness(*pair) for pair in zip(ours[:3], theirs[:3], strict=True))
    same = ours.players[:, None] == theirs.players
    sharing = EVERYBODY + ALIKE * people + ALONE * same
    return np.asarray(GAME_LEVEL + (1 + settings) / 2 * (teams * sharing + OWN_LEVEL * (people + same) / 2))


def _likeness(ours: Floats, theirs: Floats) -> Floats:
    squares = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    return np.asarray(np.exp(-squares.clip(0) / 2))
