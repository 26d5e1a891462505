"""How good forecasts were, beside those of simpler rules."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
from scipy.special import ndtri
from scipy.stats import binom

from sparring.attempts.elo import tuned_elo
from sparring.attempts.reading import Attempts
from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.description import Description
from sparring.core.evidence import LEVEL
from sparring.core.value import Value

OURS = "sparring"
BINS, FEWEST_IN_BIN = 10, 30
RESAMPLES, FEWEST_PLAYERS = 1_000, 5
SUREST = 1e-12  # keeps the log-loss of a wrong certainty finite
LINEAR_BELOW = 0.2  # of the target, for a measure that is not always above 0

Distance = Callable[[Floats, Floats], Floats]  # from what happened to what was forecast


class Bin(Value):
    """Rounds with like forecasts, and their true catch rate or median with its 95% interval."""

    forecast: float
    observed: float
    low: float
    high: float
    rounds: int


class Gain(Value):
    """By how much Sparring's loss is lower, with a 95% interval if there are players enough."""

    value: float
    low: float | None = None
    high: float | None = None


class Forecaster(Value):
    loss: float
    calibration_error: float  # the mean distance between a bin's forecast and what was observed in it
    calibration: list[Bin]
    gain: Gain | None  # Sparring's over this one


class Accuracy(Value):
    """Over the `rounds` that show a measure or, if `measure` is None, whether the player was caught."""

    measure: str | None
    loss_name: str
    rounds: int
    forecasters: dict[str, Forecaster]


def accuracy_of(
    attempts: Attempts, forecasts: Floats, game: Description, measure: str | None, seed: int
) -> Accuracy | None:
    """In the contexts that aim at this measure. None if no round there shows it."""
    rounds = attempts.rounds
    aimed = [name or "" for name in rounds["context"].unique() if game.goal_in(name).measure == measure]
    observed = _observed(attempts, measure)
    is_scored: Bools = (rounds["context"].fill_null("").is_in(aimed) & observed.is_not_null()).to_numpy()
    if not is_scored.any():
        return None
    seen, forecasts = observed.to_numpy()[is_scored], forecasts[is_scored]
    loss: Distance
    distance: Distance
    summary = _median if measure else _rate
    if measure is None:
        base_rate = (np.cumsum(seen) - seen + 1) / (np.arange(len(seen)) + 2)
        rivals = {"elo": tuned_elo(attempts, game).forecasts[is_scored], "base_rate": base_rate}
        loss_name, loss, distance = "log-loss", _log_loss, _difference
    else:
        target = game.stated_targets[measure]
        running = pl.Series(seen).rolling_median(len(seen), min_samples=1).shift(fill_value=target)
        rivals = {"running_median": running.to_numpy()}
        loss_name, distance = _distance_for(measure, target, min(seen.min(), forecasts.min(), target))
        loss = distance
    everybody = {OURS: forecasts, **rivals}
    losses = {name: loss(seen, theirs) for name, theirs in everybody.items()}
    players = rounds["player"].filter(is_scored).rank("dense").to_numpy().astype(np.int64) - 1
    gains = _gains(losses, players, seed)
    forecasters = {}
    for name, theirs in everybody.items():
        bins = [summary(seen[rows], theirs[rows]) for rows in _bins(theirs)]
        found, expected, sizes = np.array([(one.observed, one.forecast, one.rounds) for one in bins]).T
        forecasters[name] = Forecaster(
            loss=losses[name].mean(),
            calibration_error=np.average(distance(found, expected), weights=sizes),
            calibration=bins,
            gain=gains.get(name),
        )
    return Accuracy(measure=measure, loss_name=loss_name, rounds=len(seen), forecasters=forecasters)


def _observed(attempts: Attempts, measure: str | None) -> pl.Series:
    """Null for a quit, and for a duration that was cut short."""
    outcome = attempts.rounds["outcome"]
    values = attempts.values(measure) if measure else (outcome == "caught").cast(pl.Float64)
    if measure == "margin":
        values = values.set(values.is_null() & (outcome == "caught"), 0)
    if measure == "duration":
        values = values.set((outcome == "timeout") | (values == 0).fill_null(False), None)
    return values.set(outcome == "quit", None)


def _log_loss(caught: Floats, chances: Floats) -> Floats:
    return np.asarray(-np.log(np.maximum(np.where(caught, chances, 1 - chances), SUREST)))


def _difference(seen: Floats, forecasts: Floats) -> Floats:
    return np.asarray(np.abs(seen - forecasts))


def _distance_for(measure: str, target: float, lowest: float) -> tuple[str, Distance]:
    if measure == "margin":
        return "mean error", _difference
    unit = LINEAR_BELOW * abs(target) or 1

    def log(values: Floats) -> Floats:
        return np.asarray(np.log(values) if lowest > 0 else np.arcsinh(values / unit))

    return "mean error in logarithms", lambda seen, forecasts: _difference(log(seen), log(forecasts))


def _bins(forecasts: Floats) -> list[Ints]:
    """The rows of each, equally many."""
    count = max(1, min(BINS, len(forecasts) // FEWEST_IN_BIN))
    return np.array_split(np.argsort(forecasts, kind="stable"), count)


def _rate(seen: Floats, forecasts: Floats) -> Bin:
    """With Wilson's interval."""
    count, rate, added = len(seen), seen.mean(), ndtri(LEVEL / 2) ** 2
    middle = (count * rate + added / 2) / (count + added)
    reach = np.sqrt(added * (count * rate * (1 - rate) + added / 4)) / (count + added)
    return Bin(
        forecast=forecasts.mean(), observed=rate, low=middle - reach, high=middle + reach, rounds=count
    )


def _median(seen: Floats, forecasts: Floats) -> Bin:
    """With the sign test's interval."""
    rank = max(0, int(binom.ppf(LEVEL / 2, len(seen), 0.5)) - 1)
    low, high = np.sort(seen)[[rank, -1 - rank]]
    return Bin(forecast=np.median(forecasts), observed=np.median(seen), low=low, high=high, rounds=len(seen))


def _gains(losses: Mapping[str, Floats], players: Ints, seed: int) -> dict[str, Gain]:
    """Whole players are resampled, since one player's rounds are alike."""
    rivals, counts, rng = (
        [name for name in losses if name != OURS],
        np.bincount(players),
        np.random.default_rng(seed),
    )
    totals = np.array([np.bincount(players, losses[name] - losses[OURS]) for name in rivals])
    means = totals.sum(axis=1) / len(players)
    if len(counts) < FEWEST_PLAYERS:
        return {name: Gain(value=mean) for name, mean in zip(rivals, means, strict=True)}
    samples = (rng.integers(len(counts), size=len(counts)) for _ in range(RESAMPLES))
    resampled = [totals[:, drawn].sum(axis=1) / counts[drawn].sum() for drawn in samples]
    lows, highs = np.quantile(resampled, [LEVEL / 2, 1 - LEVEL / 2], axis=0)
    return {
        name: Gain(value=mean, low=low, high=high)
        for name, mean, low, high in zip(rivals, means, lows, highs, strict=True)
    }
