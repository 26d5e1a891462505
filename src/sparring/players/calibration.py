"""A twin that moves like its player need not die like them. The real rounds' endings put that right."""

from collections.abc import Callable

import numpy as np

from sparring.core.arrays import Bools, Floats
from sparring.core.round import CAUGHT
from sparring.core.simulator import Played
from sparring.players.twin import Twin

RECKLESSNESS = (0, 0.7, 1.3, 1.8, 2.3, 2.9, 3.6)  # in log-odds, so one who never coasts is never made to
WARINESS = 5  # the evidence that any recklessness needs at first; it fades as rounds come
WARY_ROUNDS = 20


def calibrate(
    twin: Twin, caught: Bools, duration: Floats, replay: Callable[[Twin], Played]
) -> tuple[Twin, Played]:
    """The twin made as reckless or as careful as its player, and the rounds that it then played.

    `replay` has a twin meet the setup of each real round many times, or one setup that they all shared.
    """
    # A few rounds can look reckless by bad luck alone.
    wariness = WARINESS * min(1, WARY_ROUNDS / len(caught)) ** 2
    tried: list[tuple[float, float, Played]] = []
    direction = 1
    for size in RECKLESSNESS:
        level = direction * size
        played = replay(twin.more_reckless(level))
        fit = _resemblance(played, caught, duration) - wariness * (level != 0)
        tried.append((fit, level, played))
        if fit >= -wariness or (len(tried) > 2 and fit < tried[-2][0]):
            break  # no further level could do better
        # Sharpening changes any twin, even an exact one, so it waits for more rounds than luck can explain.
        if not level and len(caught) > WARY_ROUNDS and caught.mean() < (played.outcome == CAUGHT).mean():
            direction = -1
    _, level, played = max(tried, key=lambda one: one[0])
    return twin.more_reckless(level), played


def _resemblance(played: Played, caught: Bools, duration: Floats) -> float:
    """A Gaussian log-likelihood: as many catches as the twin's, and durations of middling rank among its."""
    rates = np.clip((played.outcome == CAUGHT).mean(axis=1), 0.05, 0.95)
    ranks = (1 + np.sign(duration[:, None] - played.duration).mean(axis=1)) / 2
    catches_misfit = (caught.mean() - rates.mean()) ** 2 / (rates * (1 - rates)).mean()
    ranks_misfit = (ranks.mean() - 0.5) ** 2 * 12  # uniform ranks have a variance of 1/12
    return float(-0.5 * (catches_misfit + ranks_misfit) / (1 / len(caught) + 1 / played.duration.size))
