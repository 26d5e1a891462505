"""The player's group in a ladder's experiment, and that group's own ladder."""

import hashlib

DIGITS = 6  # hexadecimal ones in a player's ticket


def find_group(ladder, label):
    """None unless the ladder has an experiment with such a group."""
    groups = ladder["experiment"]["groups"] if ladder and ladder.get("experiment") else []
    return next((group for group in groups if group["label"] == label), None)


def draw_group(experiment, player):
    """As the server would, for a newcomer of this name."""
    ticket = int(hashlib.sha256(f"{experiment['name']}/{player}".encode()).hexdigest()[:DIGITS], 16)
    return next(group for group in experiment["groups"] if ticket < group["limit"])


def ladder_of(ladder, group):
    """With the group's changes, among which null removes a field."""
    changes = {**group["changes"], "experiment": None}
    return {
        name: value for name, value in {**ladder, **changes}.items() if changes.get(name, True) is not None
    }
