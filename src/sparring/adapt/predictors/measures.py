"""The rating for the median of a measure: a round shows its level, with skewed and heavy-tailed noise."""

from functools import cached_property

import numpy as np
from scipy.special import ndtri

from sparring.adapt.history import Rounds
from sparring.adapt.objectives import EXACTLY, Median
from sparring.adapt.predictors.measure_filter import REMEMBERED, Hypotheses, Noise, Seen, innovation, track
from sparring.adapt.predictors.rating import Evidence, KnobPredictor, Rating
from sparring.core.arrays import Floats

# Its own parameters. All but the skew are logarithms, and the drift is a share of the noise's variance.
GAIN, SPREAD, NOISE, SKEW, DRIFT = range(-5, 0)
MOST_SKEW = 1.3
FISHER = np.array([1.1, 1.8, 0.3])  # a round's information on the noise's middle, log width and skew
CENSORED = 0.3  # the share of that which a bound gives

# A lattice of standard normal scores: for the overall size, the slope, the noise, the skew and the drift.
COUNT = 64
SCORES = ndtri((np.outer([1, 19, 41, 11, 17], np.arange(COUNT)) % COUNT + 0.5) / COUNT)
WIDTHS = np.array([1.0, 0.6, 0.5, 0.6, 1.2])  # of each, before any rounds
LEAST_WIDTH = 0.35  # as a share of those, however many rounds there are: players differ


class MeasureRating(Rating[Median]):
    OWN_PRIOR = (0, 0.2, 0.4, 0, np.log(0.004)), (0.8, 0.7, 0.9, 0.5, 1)

    @property
    def gain(self) -> float:
        return float(np.exp(self.mean[GAIN]))

    @cached_property
    def hypotheses(self) -> Hypotheses:
        """Around the fit, and the nearer to it the more rounds it rests on."""
        narrowing = max(LEAST_WIDTH, (1 + sum(self.contexts.values()) / 30) ** -0.5)
        size, slope, noise, skew, drift = SCORES * WIDTHS[:, None] * narrowing
        width = np.exp(self.mean[NOISE] + size + noise)
        return Hypotheses(
            slope=np.exp(size + slope),
            variance=np.exp(2 * size) * (np.exp(2 * self.mean[SPREAD]) + self.start_variance),
            drift=width**2 * np.exp(self.mean[DRIFT] + drift),
            noise=Noise.of(width, np.clip(self.mean[SKEW] + skew, -MOST_SKEW, MOST_SKEW)),
        )

    def own_share(self, context: str) -> float:
        """See `track`. The more a context has been played, the less is left to learn of it."""
        return max(0.1, 1 / (1 + self.contexts.get(context, 0) / 20))

    def for_player(self, rounds: Rounds, context: str, earlier: int) -> KnobPredictor:
        levels, bounds = self.objective.in_levels(self.objective.observe(rounds.endings))
        added, is_here = self.added_by(rounds.points), [name == context for name in rounds.context]
        beyond_start = levels - self.levels(self.design_of(rounds)) + added
        seen = list(map(Seen, beyond_start, bounds, added, is_here))[-REMEMBERED:]
        level, slope = track(self.hypotheses, seen, self.own_share(context))
        return KnobPredictor(self, self.base(context, earlier) + level, slope)

    def evidence(self, rounds: Rounds, design: Floats, models: Floats) -> Evidence:
        levels, bounds = self.objective.in_levels(self.objective.observe(rounds.endings))
        levels = levels - self.objective.start_level - rounds.simulated
        width, skew = np.exp(models[:, NOISE]), MOST_SKEW * np.tanh(models[:, SKEW] / MOST_SKEW)
        noise, drift = Noise.of(width, skew), width**2 * np.exp(models[:, DRIFT])
        forecasts = design @ models[:, self.of_effects].T * np.exp(models[:, GAIN])
        means = np.zeros((rounds.player[-1] + 1, len(models)))
        variances = means + np.exp(2 * models[:, SPREAD])
        log_likelihood, spreads = np.zeros((2, *forecasts.shape))
        for rows in rounds.by_turns():
            players = rounds.player[rows]
            variance = variances[players]
            forecasts[rows] += means[players]
            news = innovation(levels[rows, None] - forecasts[rows], variance, bounds[rows, None], noise)
            log_likelihood[rows], spreads[rows] = news.log_likelihood, np.sqrt(variance + width**2)
            means[players] += variance * news.gradient
            variances[players] += drift - variance**2 * news.curvature
        information = FISHER[:, None] * np.where(bounds == EXACTLY, 1, CENSORED)
        information[0] /= spreads[:, 0] ** 2
        shapes = np.stack([forecasts, np.log(spreads), np.broadcast_to(skew, forecasts.shape)])
        # A guess does about as well as the forecast of a fairly surprising round.
        misfit = np.quantile(log_likelihood[:, 0], 0.2) - log_likelihood[:, 0]
        return Evidence(log_likelihood, shapes, information, misfit, forecasts[:, 0])
