"""What the teams of a round under way have achieved, each as if it had played the whole round."""

from collections.abc import Mapping, Sequence

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.change import Change
from sparring.core.personality import Attribute
from sparring.core.stretches import Stretch


def error_gaps(stretches: Sequence[Stretch], attributes: Mapping[str, Attribute]) -> Floats:
    """How much faster than on average the error grew in each, or NaN if that is unknown."""

    def error_at(moment: Change) -> float:
        """Not held to 1, since a team can still be told from another past an attribute's worst."""
        misses = [
            abs((moment.measures.get(name, np.nan) - one.target) / (one.worst - one.target))
            for name, one in attributes.items()
        ]
        weights = [one.weight for one in attributes.values()]
        return float(np.average(misses, weights=weights)) if attributes else np.nan

    return _gaps(stretches, np.array([(error_at(one.start), error_at(one.end)) for one in stretches]))


def margin_gaps(stretches: Sequence[Stretch]) -> Floats:
    """The same for how fast the player's margin fell."""
    return _gaps(stretches, -np.array([(one.start.margin, one.end.margin) for one in stretches], float))


def _gaps(stretches: Sequence[Stretch], values: Floats) -> Floats:
    """Nobody says what a value was when the round began, so the first stretch is known only as a start."""
    lengths = np.array([one.length for one in stretches])
    rates = (values[:, 1] - values[:, 0]) / lengths
    if not (is_known := ~np.isnan(rates)).any():
        return np.asarray(0 * values[:, 1])
    return np.asarray(rates - np.average(rates[is_known], weights=lengths[is_known]))
