"""One plain sentence on how the personalities changed."""

import numpy as np

from sparring.adapt.live.teams.party import Party, leanings_of
from sparring.adapt.live.teams.roster import Plan, Roster
from sparring.core.description import Description

NOTICEABLE, LEANING = 0.03, 1.25  # a change of share; and times an even share, for a player's favourite
PURPOSES = {
    "low-error": "in search of a better team",
    "high-error": "to make it harder for you",
    "goal": "to keep the game at your level",
}


def explain(
    game: Description, roster: Roster, before: Plan, after: Plan, party: Party, lacks_error: bool
) -> str:
    change = after.mix - before.mix
    raised = int((change * roster.counts[roster.owner]).argmax())
    slot = roster.owner[raised]
    lowered = int(np.where(roster.owner == slot, change, np.inf).argmin())
    (name, more), (_, less) = roster.pairs[raised], roster.pairs[lowered]
    is_whole_side = (roster.sides == roster.sides[slot]).sum() == 1
    side = "Your allies" if roster.sides[slot] == "ally" else f"The {game.opponents}"
    who = side if is_whole_side else f"{side} in the slot {name}"
    said = f"{who} now pick {more} more and {less} less, {PURPOSES[roster.aims[slot]]}"
    if change[raised] < NOTICEABLE:
        said = "The NPCs keep much the same mix of actions"
    leanings = leanings_of(party, game.player_actions)
    if len(leanings) and leanings.max() * len(leanings) > LEANING:
        said += f"; you favour {game.player_actions[leanings.argmax()]}"
    if lacks_error and set(roster.aims) != {"goal"}:
        said += (
            f"; the last round taught no error, since that needs the measures {', '.join(game.attributes)}"
        )
    return said + "."
