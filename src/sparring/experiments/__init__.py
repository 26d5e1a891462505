"""Runs that need no person: bots and Python players against fixed or adapting opponents."""
