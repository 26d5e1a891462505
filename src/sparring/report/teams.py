"""Personalities, as the dashboard shows them."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import polars as pl

from sparring.core.description import Description
from sparring.core.personality import by_people
from sparring.core.round import Round
from sparring.players.personality import estimate_personality

PEOPLE = 16  # at most, of those who shared one player's rounds


def error_in(game: Description) -> pl.Expr:
    """`error_of`, for each row of the table of rounds."""
    misses = [
        one.weight * ((pl.col(f"measure {name}") - one.target) / (one.worst - one.target)).abs().clip(0, 1)
        for name, one in game.attributes.items()
    ]
    if not misses:
        return pl.lit(None, pl.Float64)
    return pl.sum_horizontal(misses, ignore_nulls=False) / sum(one.weight for one in game.attributes.values())


def mean_weights(game: Description, rounds: Sequence[Round]) -> list[tuple[str, dict[str, float]]]:
    """Each NPC's adaptable weights, over the rounds in which it had them."""
    found = []
    for name, slot in game.slots.items():
        for npc in slot.npcs(name):
            had = [
                one
                for round in rounds
                if (one := round.setup.personalities.get(npc, {})).keys() >= slot.actions.keys()
            ]
            if had:
                found.append((npc, {action: fmean(one[action] for one in had) for action in slot.actions}))
    return found


def people_in(game: Description, rounds: Sequence[Round]) -> list[tuple[str | None, dict[str, Any]]]:
    """The personality that each person's decisions show. The player's own name is None."""
    made = by_people(one for round in rounds if round.result for one in round.result.decisions)
    decisions = [one for one in made if one.chosen in game.player_actions]
    return [
        (name, estimate_personality([one for one in decisions if one.player == name], game.player_actions))
        for name in list(dict.fromkeys(one.player for one in decisions))[:PEOPLE]
    ]
