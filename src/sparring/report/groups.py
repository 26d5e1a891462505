"""Adapted players beside the control group. The player is the unit, since one player's rounds are alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sparring.core.description import Description
from sparring.core.evidence import Mean
from sparring.core.round import Round
from sparring.report.rounds import Scorer, finished
from sparring.store import Key, Store
from sparring.store.parts import BULK, Parts

GAME_ROUNDS, PLAYERS, ROUNDS_EACH = 1_000, 1_000, 20  # the latest
FEWEST_PLAYERS = 5  # in each group, for an interval


def of_groups(store: Store, game: Description) -> dict[str, Any]:
    """A player whose last rounds fall in both groups, or in neither, is left out."""
    with store.population(game.name, game.variant) as population:
        scorer, present = Scorer(game, population.rounds(GAME_ROUNDS)), population.players(PLAYERS)
    adapted, control = [], []
    for one in present:
        rounds = last_rounds(store, game, one.player, ROUNDS_EACH)
        modes = {round.setup.mode for round in rounds}
        if modes == {"control"}:
            control.append(_measure(scorer, rounds, one.rounds))
        elif "adapt" in modes and modes <= {"adapt", "ladder"}:
            adapted.append(_measure(scorer, rounds, one.rounds))
    names = _names(scorer)
    columns = (np.array(group, float).reshape(-1, len(names)).T for group in (adapted, control))
    return {
        "adapted": len(adapted),
        "control": len(control),
        "measures": [_compare(*one) for one in zip(names, *columns, strict=True)],
    }


def last_rounds(
    store: Store, game: Description, player: str, count: int, without: Parts = BULK
) -> list[Round]:
    with store.records(Key(game.name, game.variant, player), writing=False) as records:
        return records.reported(last=count, without=without)


def _names(scorer: Scorer) -> list[str]:
    """Each goal has a pair of its own, since their distances are in unlike units."""
    goals = ["catch rate", "distance from the goal"] if scorer.has_catch_rate else []
    is_alone = scorer.has_catch_rate + len(scorer.medians) == 1
    for one in scorer.medians.values():
        which = "" if is_alone else f" (goal {one.show(one.target)})"
        distance = "the goal" if is_alone else f"{one.measure} {one.show(one.target)}"
        goals += [f"median {one.measure}{which}", f"distance from {distance}"]
    return ["rounds played", "share quit", *goals, "interest"]


def _measure(scorer: Scorer, rounds: Sequence[Round], played: int) -> list[float | None]:
    """In the order of `_names`."""
    figures, goals = scorer.figures(rounds), []
    if scorer.has_catch_rate:
        rate = figures["catch_rate"]
        goals += [rate, None if rate is None else abs(rate - figures["goal"])]
    # A bound past the target stands in for its median: leaving it out would drop the worst served players.
    medians = {
        (one["measure"], one["target"]): (one["median"], one["goal"])
        for one in figures["medians"]
        if not (one["at_least"] and one["median"] < one["goal"])
    }
    for aim, objective in scorer.medians.items():
        median, goal = medians.get(aim, (None, None))
        goals += [median, None if median is None else objective.aimed_at(goal).miss(median)]
    return [played, 1 - len(finished(rounds)) / len(rounds), *goals, figures["interest"]]


def _compare(measure: str, *groups: Any) -> dict[str, Any]:
    """With Welch's 95% interval for the difference."""
    adapted, control = (group[~np.isnan(group)] for group in groups)
    means = [float(group.mean()) if len(group) else None for group in (adapted, control)]
    low = high = None
    if min(len(adapted), len(control)) >= FEWEST_PLAYERS and (np.ptp(adapted) or np.ptp(control)):
        difference = Mean.of_difference(adapted, control)
        low, high = difference.low, difference.high
    return {"measure": measure, "adapted": means[0], "control": means[1], "low": low, "high": high}
