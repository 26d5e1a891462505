"""One player's loop: hand out a setup, take in the result."""

from sparring.director.director import Director

__all__ = ["Director"]
