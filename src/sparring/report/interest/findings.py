"""What the numbers say, in plain words."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from sparring.interest.logs import LogScore, Measured
from sparring.interest.sensitivity import Sensitivity
from sparring.report.interest.figures import Figures
from sparring.report.replay import Ground

CROWDED, FEWEST_CELLS = 0.6, 20  # a share of deaths in a tenth of the map; and a map with tenths
ADVICE = {
    "challenge": "rounds last nearly as long as the longest. Let the opponents sometimes end one sooner",
    "behaviour_diversity": "rounds last much the same time. Vary how hard and how soon the opponents press",
    "spatial_diversity": "within a round, the opponents keep returning to the same cells. Let them roam",
}


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def headline(scores: Sequence[LogScore]) -> str:
    scored = sorted((one for one in scores if one.interest is not None), key=lambda one: -(one.interest or 0))
    if not scored:
        return "These rounds give no score."
    best = scored[0]
    if len(scored) == 1:
        interval = f" (95% interval {best.low:.2f} to {best.high:.2f})" if best.low is not None else ""
        return (
            f"Interest is {best.interest:.2f}{interval}, from {best.rounds:,} round{'s' * (best.rounds > 1)}."
        )
    gap = next((one for one in best.differences if one.other == scored[1].variant), None)
    pair = f"“{best.variant}” scores {best.interest:.2f} and “{scored[1].variant}” {scored[1].interest:.2f}"
    if gap is None:
        return f"{pair}, but there are too few rounds to compare them."
    if gap.differs:
        leader, other = (best.variant, gap.other) if gap.difference > 0 else (gap.other, best.variant)
        return f"“{leader}” beats “{other}” by {abs(gap.difference):.2f}, which is more than chance."
    more = f" About {gap.rounds_needed:,} rounds of each would tell." if gap.rounds_needed else ""
    return f"{pair}, which could be chance.{more}"


def of_ranking(analysis: Sensitivity) -> str | None:
    if len(analysis.variants) < 2:
        return None
    if not (upsets := analysis.upsets()):
        return "The ranking survives changing any one of the formula's six parameters by up to half."
    change, parameter, loser, winner = upsets[0]
    how = f"{'raising' if change > 0 else 'lowering'} {parameter} by {abs(change)}%"
    return f"The ranking depends on the formula: {how} puts “{winner}” above “{loser}”."


def of_variant(measured: Measured, score: LogScore, figures: Figures, ground: Ground | None) -> Iterator[str]:
    if not figures.rounds["duration"].count():
        yield from [f"The player is caught in {score.catch_rate or 0:.0%}."] * (score.catch_rate is not None)
        return
    terms = dict(zip(ADVICE, measured.formula.weights, strict=True))
    lost = {
        name: weight * (1 - value)
        for name, weight in terms.items()
        if (value := getattr(score, name)) is not None
    }
    if score.rounds > 1 and (term := getattr(score, weakest := max(lost, key=lost.__getitem__))) < 0.7:
        yield f"Most is lost on {weakest.replace('_', ' ')} ({term:.2f}): {ADVICE[weakest]}."
    if ground and (cells := len(ground.trodden)) >= FEWEST_CELLS and len(figures.visits):
        share = _busiest_tenth(figures.visits["visits"], cells)
        yield f"The opponents spend {share:.0%} of their time in a tenth of the map."
        # With few deaths, each has a cell of its own and any tenth holds them all.
        if figures.knows_deaths and len(figures.deaths) >= cells / 2:
            share = _busiest_tenth(figures.deaths.group_by("x", "y").len()["len"], cells)
            yield from [f"{share:.0%} of deaths happen in a tenth of the map."] * (share >= CROWDED)
    durations = figures.rounds["duration"].to_numpy()
    low, high = np.quantile(durations, [0.25, 0.75])
    lengths = (
        f"Half the rounds last from {number(low)} to {number(high)}"
        if high > low
        else f"Most rounds last {number(low)}"
    )
    if score.rounds > 3 and high > low and (capped := (durations >= measured.scale.t_max).mean()) >= 0.25:
        lengths += f", and {capped:.0%} reach the limit of {number(measured.scale.t_max)}"
    caught = "" if score.catch_rate is None else f" The player is caught in {score.catch_rate:.0%}."
    yield f"{lengths}.{caught}"
    if (change := figures.change()) and change.differs:
        how = f"{'rises' if change.difference > 0 else 'falls'} by {abs(change.difference):.2f}"
        yield f"Interest {how} from the first half of the rounds to the second."


def _busiest_tenth(counts: pl.Series, cells: int) -> float:
    return float(counts.top_k(math.ceil(cells / 10)).sum()) / float(counts.sum())
