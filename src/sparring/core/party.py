"""Rounds that several players share. Each member has a copy, in which an erased member's name is ""."""

from collections.abc import Collection
from itertools import count

import polars as pl

from sparring.core.round import Result
from sparring.core.setup import Setup

LARGEST_PARTY = 16
ERASED = ""


def share_of(result: Result, setup: Setup) -> Result:
    """What the member with this copy of the setup keeps. Only the first has the facial readings."""
    if setup.party and setup.player != setup.party[0]:
        series = {name: result.series[name] for name in result.series if name not in result.readings}
        result = result.model_copy(update={"series": series})
    if ERASED not in setup.party:
        return result
    # The erased name is no longer known, so it may be any that is not a member's.
    named = {one.player for one in result.decisions if one.player}
    if result.trace is not None:
        named.update(result.trace.filter(role="player")["actor"].unique())
    return without(result, named - set(setup.party))


def without(result: Result, names: Collection[str]) -> Result:
    """Less these people's decisions. Their part of the trace stays, under names that tell nothing."""
    trace = result.trace
    if trace is not None:
        actors = set(trace["actor"].unique())
        aliases = (alias for number in count(1) if (alias := f"erased {number}") not in actors)
        renamed = dict(zip(sorted(actors.intersection(names)), aliases, strict=False))
        trace = trace.with_columns(pl.col("actor").replace(renamed))
    decisions = [one for one in result.decisions if one.player not in names]
    return result.model_copy(update={"decisions": decisions, "trace": trace})
