"""Making opponents with no real player: the papers' offline evolution, and opponents of chosen interest."""

from sparring.experiments.training.evolving import train
from sparring.experiments.training.opponents import make_opponents

__all__ = ["make_opponents", "train"]
