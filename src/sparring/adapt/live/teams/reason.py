"""One plain sentence on how the personalities changed."""

import numpy as np

from sparring.adapt.live.teams.party import Party, leanings_of
from sparring.adapt.live.teams.roster import Plan, Roster
from sparring.core.arrays import Floats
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
    moves = [_move_of(game, roster, change, side) for side in ("ally", "opponent")]
    said = "; ".join(filter(None, moves)) or "the NPCs keep much the same mix of actions"
    leanings = leanings_of(party, game.player_actions)
    if len(leanings) and leanings.max() * len(leanings) > LEANING:
        said += f"; you favour {game.player_actions[leanings.argmax()]}"
    said = said[0].upper() + said[1:] + "."
    if lacks_error and set(roster.aims) != {"goal"}:
        needed = ", ".join(game.attributes)
        said += f" The last result lacked one of the measures {needed}, so its error is unknown."
    return said


def _move_of(game: Description, roster: Roster, change: Floats, side: str) -> str | None:
    """The largest on this side."""
    raised = int(np.where(roster.sides[roster.owner] == side, change, 0).argmax())
    slot = roster.owner[raised]
    if roster.sides[slot] != side or change[raised] < NOTICEABLE:
        return None
    lowered = int(np.where(roster.owner == slot, change, np.inf).argmin())
    (name, more), (_, less) = roster.pairs[raised], roster.pairs[lowered]
    who = "your allies" if side == "ally" else f"the {game.opponents}"
    who += f" in the slot {name}" * int((roster.sides == side).sum() > 1)
    return f"{who} now pick {more} more and {less} less, {PURPOSES[roster.aims[slot]]}"
