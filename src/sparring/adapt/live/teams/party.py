"""The people in a player's rounds, and the NPCs who were with them last."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.personality import Personalities
from sparring.core.round import Round
from sparring.players.personality import personality_of, tallied

FADING = 0.85  # how much a round's decisions count, relative to the next's
REMEMBERED, CONTEXTS = 64, 16  # people; and contexts whose last team is kept

Party = Mapping[str, Any]  # `tallies` by person, who was `present`, the NPCs `absent`, and the last `teams`


def joined(party: Party, round: Round, actions: Sequence[str]) -> dict[str, Any]:
    """A round without decisions is taken to have had the same people as the one before."""
    result, tallies = round.result, dict(party.get("tallies", {}))
    assert result
    present = list(dict.fromkeys(one.player or "" for one in result.decisions))[:REMEMBERED]
    for person in present:
        own = [one for one in result.decisions if (one.player or "") == person]
        tallies[person] = tallied(tallies.pop(person, {}), own, actions, FADING)
    context = round.context or ""
    others = [pair for pair in party.get("teams", []) if pair[0] != context]
    return {
        "tallies": dict(list(tallies.items())[-REMEMBERED:]),
        "present": present or party.get("present", []),
        "absent": result.absent,
        "teams": [*others, [context, round.setup.personalities]][-CONTEXTS:],
    }


def last_team(party: Party, context: str) -> Personalities | None:
    """In this context, or else in any."""
    teams = party.get("teams", [])
    return dict(teams).get(context, teams[-1][1]) if teams else None


def people_of(party: Party, actions: Sequence[str]) -> Personalities:
    """Each person present. A lone player's name is empty."""
    return {name: personality_of(party["tallies"][name], actions) for name in party.get("present", [])}


def leanings_of(party: Party, actions: Sequence[str]) -> Floats:
    """Their mean personality, which suits any number of them."""
    people = [list(one.values()) for one in people_of(party, actions).values()]
    return np.asarray(np.mean(people, axis=0)) if people else np.ones(len(actions)) / max(len(actions), 1)
