"""From action units to the six basic emotions, valence and arousal."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.round import Series

# The units of each of Ekman's prototypes. The weights are ours: a unit that marks one emotion out counts for
# more, and 6 and 9, which landmarks follow poorly, for less.
PROTOTYPES = {
    "happiness": {"au6": 1, "au12": 4},
    "sadness": {"au1": 1, "au4": 1, "au15": 2},
    "surprise": {"au1": 1, "au2": 1, "au5": 1, "au26": 1},
    "fear": {"au1": 1, "au2": 1, "au4": 1, "au5": 1, "au7": 1, "au20": 3, "au26": 1},
    "anger": {"au4": 5, "au5": 1, "au7": 2, "au23": 2},
    "disgust": {"au9": 2, "au15": 1},
}
UNPLEASANT = ("sadness", "fear", "anger", "disgust")
AROUSAL_WEIGHTS = {"surprise": 1, "fear": 1, "anger": 1, "happiness": 0.7, "disgust": 0.5, "sadness": 0}
WEAKER_SHARE = 0.5  # the share of its strength that an emotion keeps while another is stronger
SIGNALS = ("valence", "arousal")


class EmotionSeries(NamedTuple):
    """A round's emotions over time. NaN is a gap, or an emotion with under half of its units known."""

    times: Floats
    emotions: dict[str, Floats]
    valence: Floats
    arousal: Floats

    @classmethod
    def of(cls, readings: Mapping[str, Series]) -> Self:
        times = np.unique([time for series in readings.values() for time in series.times])
        units = {name: _at(times, series) for name, series in readings.items()}
        emotions = {name: _strength(weights, units, len(times)) for name, weights in PROTOTYPES.items()}
        # The prototypes share units, so raised brows alone would otherwise read as sad and afraid too.
        strongest = np.fmax.reduce(list(emotions.values()))
        emotions = {
            name: np.where(one < strongest, WEAKER_SHARE * one, one) for name, one in emotions.items()
        }
        valence = emotions["happiness"] - np.fmax.reduce([emotions[name] for name in UNPLEASANT])
        arousal = np.fmax.reduce([share * emotions[name] for name, share in AROUSAL_WEIGHTS.items()])
        return cls(times, emotions, valence, arousal)


def _at(times: Floats, series: Series) -> Floats:
    """A unit's reading holds until its next one, and no later than its last."""
    order = np.argsort(series.times, kind="stable")
    own, values = np.array(series.times)[order], np.array([*series.values, None], float)[[*order, -1]]
    return np.where(
        times <= own.max(initial=-np.inf), values[np.searchsorted(own, times, side="right") - 1], np.nan
    )


def _strength(weights: Mapping[str, float], units: Mapping[str, Floats], count: int) -> Floats:
    values = np.array([units.get(name, np.full(count, np.nan)) for name in weights])
    shares = np.array(list(weights.values())) / sum(weights.values())
    known = shares @ ~np.isnan(values)
    return np.asarray(shares @ np.nan_to_num(values) / np.where(known >= 0.5 - 1e-9, known, np.nan))
