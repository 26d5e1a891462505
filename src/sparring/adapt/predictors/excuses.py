"""What a quit or a very early loss says of the game's difficulty.

Each gets an *excuse*: the chance that it would have happened however easy the round was. Its likelihood is
then excuse + (1 - excuse) times the chance of losing. An honest loss has none.
"""

import numpy as np
from scipy.special import softmax

from sparring.adapt.rounds import Rounds
from sparring.core.arrays import Bools, Floats
from sparring.core.round import CAUGHT, QUIT
from sparring.core.value import Value

# Kinds of player: the share of all rounds that each quits for other reasons, and of the rounds being lost.
INTERRUPTED, GIVING_UP = np.array([[0.02, 0.05], [0.2, 0.0], [0.02, 0.6], [0.01, 0.99]]).T
SHARES, SHARES_WEIGHT = (0.45, 0.2, 0.1, 0.25), 20  # of each kind; and as many players as that is worth
LOSS_RATES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])  # that a player may have had

THROWN_EXCUSE = 0.93
FEWEST_LOSSES, FEWEST_LOSERS = 5, 3  # to know how long one usually takes: in a game, and in one context
EARLY, EARLY_HERE = 0.15, 0.3  # of the usual: a later loss is never taken as thrown
RARE = 3  # standard deviations of the logarithm, nor is one nearer to the usual than this


class Excuses(Value):
    shares: tuple[float, ...] = SHARES
    thrown_below: float = 0  # the duration under which a loss is taken to be on purpose
    sooner_in: dict[str, float] = {}  # the same for contexts whose losses come sooner

    @classmethod
    def fit(cls, rounds: Rounds) -> "Excuses":
        people = rounds.take(~rounds.is_bot)
        shares, likelihoods = np.array(SHARES), _log_likelihoods(_tallies(people))
        for _ in range(5):
            kinds = softmax(np.log(shares) + likelihoods, axis=1).sum(axis=0)
            shares = (kinds + SHARES_WEIGHT * np.array(SHARES)) / (people.players + SHARES_WEIGHT)
        below, sooner = _thresholds(people)
        return cls(shares=tuple(shares.round(4)), thrown_below=below, sooner_in=sooner)

    def are_thrown(self, rounds: Rounds) -> Bools:
        """A duration of 0 is one that is not known."""
        limits, duration = (
            [self.sooner_in.get(name, self.thrown_below) for name in rounds.context],
            rounds.endings.duration,
        )
        return np.asarray((rounds.endings.outcome == CAUGHT) & (duration > 0) & (duration < limits))

    def of(self, rounds: Rounds, *, in_hindsight: bool = True) -> Floats:
        """Each round's. A quit is judged by all of its player's rounds, or else by those up to it."""
        excuses, is_quit = THROWN_EXCUSE * self.are_thrown(rounds), rounds.endings.outcome == QUIT
        if is_quit.any():
            tallies = _tallies(rounds)[rounds.player] if in_hindsight else _running_tallies(rounds)
            kinds = softmax(np.log(self.shares) + _log_likelihoods(tallies[is_quit]), axis=1)
            interrupted = kinds @ INTERRUPTED
            excuses[is_quit] = interrupted / (interrupted + kinds @ ((1 - INTERRUPTED) * GIVING_UP))
        return np.asarray(excuses, float)


def _endings(rounds: Rounds) -> Floats:
    """[round, caught or quit or survived]."""
    caught, quit = rounds.endings.outcome == CAUGHT, rounds.endings.outcome == QUIT
    return np.column_stack([caught, quit, ~(caught | quit)]).astype(float)


def _tallies(rounds: Rounds) -> Floats:
    return np.column_stack([rounds.by_player(column) for column in _endings(rounds).T])


def _running_tallies(rounds: Rounds) -> Floats:
    totals = np.cumsum(endings := _endings(rounds), axis=0)
    return np.asarray(totals - (totals - endings)[np.searchsorted(rounds.player, rounds.player)])


def _log_likelihoods(tallies: Floats) -> Floats:
    """[row, kind of player], whatever their rate of losing."""
    stays, losing = (1 - INTERRUPTED)[:, None], LOSS_RATES
    gives_up = GIVING_UP[:, None] * losing
    chances = np.stack([stays * (losing - gives_up), 1 - stays + stays * gives_up, stays * (1 - losing)])
    return np.asarray(np.logaddexp.reduce(np.tensordot(tallies, np.log(chances), 1), axis=-1))


def _thresholds(rounds: Rounds) -> tuple[float, dict[str, float]]:
    """From the losses of those who sometimes survive. Early ones must not make themselves look usual."""
    duration, tries = rounds.endings.duration, _tallies(rounds)[rounds.player, 2] > 0
    is_loss = (rounds.endings.outcome == CAUGHT) & (duration > 0) & tries
    if is_loss.sum() < FEWEST_LOSSES:
        return 0, {}
    ordinary = duration[is_loss & (duration > 0.1 * np.quantile(duration[is_loss], 0.8))]
    usual, upper = np.quantile(ordinary, [0.5, 0.75])
    below, sooner = float(usual * min(EARLY, (usual / upper) ** (RARE / 0.675))), {}
    for name in set(rounds.context[is_loss & (duration < below)]):
        here = is_loss & (rounds.context == name)
        limit = float(EARLY_HERE * np.median(duration[here]))
        if limit < below and len(set(rounds.player[here])) >= FEWEST_LOSERS and not here[is_loss].all():
            sooner[name] = limit
    return below, dict(sorted(sooner.items()))
