"""The baseline to beat: an online Elo with level and knob effects, whose steps are tuned in hindsight.

The log-odds of being caught are a sum of weights: an intercept, the player's, the context's, and one times
each knob. After a round, each moves by its kind's step times the surprise.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import fmin

from sparring.attempts.reading import Attempts
from sparring.core.arrays import Floats, Ints
from sparring.core.description import Description
from sparring.simulators.kernels.decorators import kernel

KINDS = ("intercept", "player", "context", "knobs")
GRID = np.log(np.geomspace(1e-4, 3, 10))  # of steps
FIRST_STEPS = np.log([0.01, 0.2, 0.2, 0.01])
POLISHES = 80  # passes over the table, after the grid
SUREST = 30  # in log-odds


class Elo(NamedTuple):
    forecasts: Floats  # for each round, from earlier ones
    steps: dict[str, float]
    log_loss: float


def tuned_elo(attempts: Attempts, game: Description) -> Elo:
    """With the steps, and the setup that knobs are counted from, that do best on this very table."""
    rounds = attempts.rounds
    players, contexts = (
        rounds[name].fill_null("").rank("dense").to_numpy().astype(np.int64) for name in ("player", "context")
    )
    outcome = rounds["outcome"]
    caught = np.where((outcome == "quit").to_numpy(), np.nan, (outcome == "caught").to_numpy())
    fits = [_tuned(players, contexts, knobs, caught) for knobs in _designs(attempts, game)]
    return min(fits, key=lambda fit: fit.log_loss)


def _designs(attempts: Attempts, game: Description) -> list[Floats]:
    """The knobs that vary, in standard deviations from their mean and from their lowest.

    Each choice has a column of its own.
    """
    columns = []
    for name, knob in game.knobs.items():
        numbers = attempts.knobs[name].to_numpy()
        columns += [numbers == place for place in range(len(knob.choices))]
        if knob.harder or not knob.choices:
            columns.append(np.log(numbers) if knob.is_logarithmic else numbers)
    varying = [one / one.std() for one in columns if one.min() != one.max()]
    if not varying:
        return [np.zeros((len(attempts.rounds), 0))]
    design = np.column_stack(varying)
    return [design - design.mean(axis=0), design - design.min(axis=0)]


def _tuned(players: Ints, contexts: Ints, knobs: Floats, caught: Floats) -> Elo:
    """Twice over a grid for each step in turn, and then by Nelder and Mead's method."""
    forecasts, scored = np.empty(len(caught)), max(1, np.isfinite(caught).sum())

    def log_loss(log_steps: Floats) -> float:
        weights = np.zeros(players.max() + 1), np.zeros(contexts.max() + 1), np.zeros(knobs.shape[1])
        return float(_play(players, contexts, knobs, caught, np.exp(log_steps), *weights, forecasts) / scored)

    best = FIRST_STEPS
    for kind in 2 * list(np.eye(len(KINDS), dtype=bool)):
        best = min([best, *(np.where(kind, step, best) for step in GRID)], key=log_loss)
    simplex = np.vstack([best, best + 0.5 * np.eye(len(KINDS))])
    best = fmin(log_loss, best, initial_simplex=simplex, maxfun=POLISHES, disp=False)
    loss = log_loss(best)  # which leaves its forecasts
    return Elo(forecasts, dict(zip(KINDS, np.exp(best).tolist(), strict=True)), loss)


@kernel
def _play(
    players: Ints,
    contexts: Ints,
    knobs: Floats,
    caught: Floats,
    steps: Floats,
    of_player: Floats,
    of_context: Floats,
    of_knob: Floats,
    forecasts: Floats,
) -> float:
    """Fills in the forecasts, and gives their total log-loss. A quit is NaN, and teaches nothing."""
    intercept = loss = 0.0
    for row in range(len(caught)):
        level = intercept + of_player[players[row]] + of_context[contexts[row]]
        for knob in range(len(of_knob)):
            level += of_knob[knob] * knobs[row, knob]
        forecasts[row] = chance = 1 / (1 + math.exp(-min(max(level, -SUREST), SUREST)))
        if math.isnan(caught[row]):
            continue
        loss -= math.log(chance if caught[row] else 1 - chance)
        surprise = caught[row] - chance
        intercept += steps[0] * surprise
        of_player[players[row]] += steps[1] * surprise
        of_context[contexts[row]] += steps[2] * surprise
        for knob in range(len(of_knob)):
            of_knob[knob] += steps[3] * surprise * knobs[row, knob]
    return loss
