"""Applying changes to a game's file while it is served.

A `reloader` looks at the `stamps` of the file and of those that it names. When they have changed it reads the
file, adds what differs to the game's `history`, and has the served games take the new description.
"""
