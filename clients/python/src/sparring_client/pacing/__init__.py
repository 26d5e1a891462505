# Copied from Sparring's src/sparring/pacing by its tools/bundle_python.py. Edit that instead.
"""Moving the live knobs during a round. It needs only Python 3.8, since the Python client has a copy of it.

A `Pacer` takes the game's calls, and turns them into even ticks. At each, a controller picks one *position*
for all the live `knobs`, from 0 at their easiest to 1 at their hardest. `waves` does that, with a model of
the player's `response` and the cycle of `phases`. With no waves, `correction` only helps a stranger.
`stress` has the ready measure, and `recording` keeps what was played.
"""
