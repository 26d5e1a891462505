"""Making opponents with no real player: the papers' offline evolution, and opponents of chosen interest."""

from sparring.papers.training.evolving import train
from sparring.papers.training.opponents import make_opponents

__all__ = ["make_opponents", "train"]
