"""Whether a group lacks players: a sample-ratio test.

Somebody who gives up in their first round while offline is never heard of, which flatters their group.
"""

import math
from collections.abc import Iterable

import numpy as np

from sparring.core.experiment import Experiment
from sparring.report.experiments.intervals import Confidence

CONFIDENCE = Confidence(error=0.01, prior=150)


def lacks_players(experiment: Experiment, group: str, players: Iterable[str]) -> bool:
    """It counts the names that today's shares would give it, so edits to the shares do not matter."""
    tickets, limits = [experiment.ticket_of(player) for player in players], [0, *experiment.limits]
    place = list(experiment.groups).index(group)
    share = (limits[place + 1] - limits[place]) / limits[-1]
    count = np.count_nonzero(np.digitize(tickets, experiment.limits) == place)
    margin = CONFIDENCE.deviations(len(tickets)) * math.sqrt(len(tickets) * share * (1 - share))
    return bool(count < share * len(tickets) - margin)
