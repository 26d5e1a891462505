"""Following a player who improves, or who hands over the keyboard."""

from collections.abc import Sequence

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.replay import Replay
from sparring.core.simulator import Choices
from sparring.core.threads import serial_algebra
from sparring.players.twin import Twin, information, log_likelihood

FADING = 0.95  # how much a round counts, relative to the one after it
MOST_MOVES = 3_000  # only the latest are fitted, which bounds the time
CONVINCING = 15  # the log Bayes factor at which two players explain the rounds better than one


@serial_algebra()
def follow(prior: Twin, replays: Sequence[Replay]) -> tuple[Twin, int]:
    """The twin of whoever is playing now, from rounds oldest first, and the index of their first round."""
    lengths = np.cumsum([len(replay.times) for replay in reversed(replays)])
    first = max(0, len(replays) - 1 - int(np.searchsorted(lengths, MOST_MOVES)))
    twin = prior.fitted_to(replays[first:], FADING)
    if handover := _handover(prior, twin, [twin.sees(replay).known for replay in replays[first:]]):
        return prior.fitted_to(replays[first + handover :], FADING), first + handover
    return twin, 0


def _handover(prior: Twin, pooled: Twin, rounds: Sequence[Choices]) -> int:
    """The round at which another player most likely took over, or 0.

    Each round's likelihood is taken as quadratic around the pooled fit, so no split needs a fit of its own.
    """
    if len(rounds) < 2:
        return 0
    counted = [(round, np.ones(len(round.made))) for round in rounds]
    gradients = np.array([log_likelihood(pooled.mean, *one)[1] for one in counted])
    curvatures = np.array([information(pooled.mean, *one) for one in counted])
    departure = prior.mean - pooled.mean
    prior_pull = prior.precision @ departure
    prior_volume = np.linalg.slogdet(prior.precision)[1] - departure @ prior_pull

    def evidence(part: slice) -> float:
        pull: Floats = prior_pull + gradients[part].sum(axis=0)
        precision = prior.precision + curvatures[part].sum(axis=0)
        return (
            float(pull @ np.linalg.solve(precision, pull) - np.linalg.slogdet(precision)[1] + prior_volume)
            / 2
        )

    splits = [evidence(slice(split)) + evidence(slice(split, None)) for split in range(1, len(rounds))]
    return int(np.argmax([evidence(slice(None)) + CONVINCING, *splits]))
