"""Trying games and methods on bots: `simulate`, `adapt`, `benchmark` and `check`."""
