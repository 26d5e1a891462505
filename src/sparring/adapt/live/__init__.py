"""Learning from real rounds alone, for games with no simulator. docs/learning.md gives the methods.

`history` is what is kept of a player and `dials` makes knobs into numbers. From everybody's histories,
`fitting` finds the `difficulty` of each setup and context, helped by `hints`, and `appeal` finds where play
is most interesting. `tuning` puts them together to choose knobs, `evolution` breeds brains, and `teams`
adapts personalities.
"""

from sparring.adapt.live.method import Live, PlayerAdapters, TeamAdapters

__all__ = ["Live", "PlayerAdapters", "TeamAdapters"]
