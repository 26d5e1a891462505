"""Which group of the game's experiment a player is in."""

from sparring.core.description import Description
from sparring.store import Records


def group_of(game: Description, records: Records, claimed: str = "") -> str:
    """Its label, or "" outside an experiment.

    A player stays in the group of their stored rounds, whatever the shares are now. With none, they stay in
    the one that their client has `claimed`, which it drew from a ladder while they were offline.
    """
    if not game.experiment or game.is_control(records.key.player):
        return ""
    labels = game.experiment.labels
    return records.group_among(labels) or (
        claimed if claimed in labels else game.experiment.draw(records.key.player)
    )
