"""What a player's quits mean: that they were interrupted, or that they gave up a round they were losing.

A hidden Markov model follows each player's habit of quitting, and their rate of losing, from outcomes alone.
"""

from collections.abc import Sequence

import numpy as np

from sparring.adapt.rounds import Rounds
from sparring.core.arrays import Floats
from sparring.core.round import CAUGHT, QUIT

# For each habit: the share of all rounds that are quit for other reasons, and of the rounds being lost.
INTERRUPTED, GIVING_UP = np.array([[0.02, 0.05], [0.2, 0.0], [0.02, 0.6], [0.01, 0.99]]).T
SHARES = (0.45, 0.2, 0.1, 0.25)  # of players with each habit
SHARES_WEIGHT = 20  # as many players as those are worth
LOSS_RATES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])  # that a player may have
NEW_HABIT = 0.005  # the chance in each round that both are drawn afresh


def fit_shares(rounds: Rounds) -> tuple[float, ...]:
    """By expectation maximisation, from each player's habit at their last round."""
    shares, last_rows = np.array(SHARES), np.cumsum(np.bincount(rounds.player)) - 1
    for _ in range(3):
        players = _habits(shares.tolist(), rounds)[last_rows].sum(axis=0)
        shares = (players + SHARES_WEIGHT * np.array(SHARES)) / (rounds.players + SHARES_WEIGHT)
    return tuple(shares.round(4).tolist())


def excuses(shares: Sequence[float], rounds: Rounds) -> Floats:
    """For each round that was quit: the chance that it would have been, however easy it was."""
    habits = _habits(shares, rounds)[rounds.endings.outcome == QUIT]
    interrupted = habits @ INTERRUPTED
    return np.asarray(interrupted / (interrupted + habits @ ((1 - INTERRUPTED) * GIVING_UP)))


def _habits(shares: Sequence[float], rounds: Rounds) -> Floats:
    """[round, habit]: the chance of each, given the player's outcomes up to that round."""
    stays, gives_up = (1 - INTERRUPTED)[:, None], GIVING_UP[:, None] * LOSS_RATES
    caught, quit, survived = (
        stays * (LOSS_RATES - gives_up),
        1 - stays + stays * gives_up,
        stays * (1 - LOSS_RATES),
    )
    outcomes = rounds.endings.outcome[:, None, None]
    likelihoods = np.select([outcomes == CAUGHT, outcomes == QUIT], [caught, quit], survived)
    first = np.outer(shares, np.ones(len(LOSS_RATES)) / len(LOSS_RATES))
    beliefs, habits = np.tile(first, (rounds.players, 1, 1)), np.zeros((len(outcomes), len(first)))
    for rows in rounds.by_turns():
        after = beliefs[rounds.player[rows]] * likelihoods[rows]
        after /= after.sum(axis=(1, 2), keepdims=True)
        habits[rows] = after.sum(axis=2)
        beliefs[rounds.player[rows]] = (1 - NEW_HABIT) * after + NEW_HABIT * first
    return habits
