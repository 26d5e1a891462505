"""Reasons to doubt a score."""

from typing import Literal

import numpy as np
import polars as pl

from sparring.core.arrays import Bools
from sparring.core.description import Scale
from sparring.core.goal import Formula
from sparring.core.round import QUIT, UNKNOWN
from sparring.core.value import Value
from sparring.interest.metric import terms
from sparring.interest.score import Sample

FEW_ROUNDS = 10
COARSE, MANY = 1.5, 0.1  # ticks between an opponent's rows; and a share of rounds that matters
INSTANT = 0.05  # of a long round: the 90th percentile
PROPPED_UP = 0.02  # interest owed to instant deaths, or to quitting
TORN = 1_000  # logging intervals, in a silence that is more than a pause


class Flag(Value):
    name: Literal[
        "no_positions",
        "no_opponents",
        "few_rounds",
        "coarse",
        "instant_deaths",
        "quits",
        "no_outcome",
        "silences",
    ]
    message: str


def flags_of(
    rounds: pl.DataFrame, sample: Sample, scale: Scale, formula: Formula, has_positions: bool
) -> list[Flag]:
    found = {
        "coarse": _coarse(rounds, scale),
        "instant_deaths": _instant_deaths(sample, scale, formula),
        "quits": _quits(sample, scale, formula),
        "no_outcome": _no_outcome(sample),
        "silences": _silences(rounds),
    }
    if not rounds["opposed"].any():
        lack = "opponents" if has_positions else "positions"
        found[f"no_{lack}"] = (
            f"With no {lack}, the score has only two terms: challenge and behaviour diversity."
        )
    if len(rounds) < FEW_ROUNDS:
        found["few_rounds"] = (
            f"With only {len(rounds)} round{'s' * (len(rounds) > 1)}, the score says little."
        )
    return [
        Flag.model_validate({"name": name, "message": message}) for name, message in found.items() if message
    ]


def _coarse(rounds: pl.DataFrame, scale: Scale) -> str | None:
    intervals = rounds["interval"].drop_nulls().to_numpy()
    if not len(intervals) or (coarse := intervals > COARSE * scale.tick).mean() < MANY:
        return None
    return (
        f"The log is too coarse for its opponents in {coarse.mean():.0%} of rounds: they cross a cell in "
        f"{scale.tick:.3g} but are logged every {np.median(intervals[coarse]):.3g}, so spatial diversity "
        "is a guess. Log more often, or give a larger cell."
    )


def _silences(rounds: pl.DataFrame) -> str | None:
    is_torn = (
        (rounds["silence"] > rounds["duration"] / 2)
        & (rounds["silence"] > TORN * rounds["interval"])
        & (rounds["interval"] > 0)
    )
    if (share := is_torn.sum() / len(rounds)) < MANY:
        return None
    return (
        f"{share:.0%} of rounds are mostly one long silence. If rounds share a name, tell them apart "
        "with --column variant=NAME or player=NAME."
    )


def _quits(sample: Sample, scale: Scale, formula: Formula) -> str | None:
    quit = sample.outcome == QUIT
    if quit.mean() < MANY / 2 or (~quit).sum() < 2:
        return None
    whole, rest = _with_and_without(sample, quit, scale, formula)
    said = (
        f"{quit.mean():.0%} of rounds were quit, and their lengths count: without them the score would be "
        f"{rest:.2f}, not {whole:.2f}."
    )
    return said if abs(whole - rest) > PROPPED_UP else None


def _no_outcome(sample: Sample) -> str | None:
    unknown = sample.outcome == UNKNOWN
    if not MANY / 2 <= unknown.mean() < 1:
        return None
    return f"{unknown.mean():.0%} of rounds have no outcome, and count as not caught."


def _with_and_without(sample: Sample, left_out: Bools, scale: Scale, formula: Formula) -> list[float]:
    return [
        float(terms(one.duration, one.coverage, scale, formula).interest)
        for one in (sample, sample.take(~left_out))
    ]


def _instant_deaths(sample: Sample, scale: Scale, formula: Formula) -> str | None:
    soon = max(scale.t_min, INSTANT * min(np.quantile(sample.duration, 0.9), scale.t_max))
    instant = sample.duration < soon
    if instant.mean() < MANY / 2:
        return None
    cause = f"The score rests on instant deaths: {instant.mean():.0%} of rounds last under {soon:.3g}"
    if (~instant).sum() < 2:
        return f"{cause}." if instant.mean() > 0.5 else None
    whole, rest = _with_and_without(sample, instant, scale, formula)
    if whole - rest > PROPPED_UP:
        return f"{cause}, and without them it would be {rest:.2f}, not {whole:.2f}."
    return f"{cause}." if instant.mean() > 3 * MANY else None
