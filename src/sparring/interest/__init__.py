"""How interesting a set of rounds is (Yannakakis and Hallam 2007), from simulation or from a log."""

from sparring.interest.logs import score_logs
from sparring.interest.metric import Terms, catch_rate, terms
from sparring.interest.score import Sample, Score, score

__all__ = ["Sample", "Score", "Terms", "catch_rate", "score", "score_logs", "terms"]
