"""Is it working, and what should change? In words, from the table of rounds.

`difficulty` finds where rounds miss their goal and `causes` says why. `leaving` finds where people give up,
and `unevenness` an average that misleads. All test their `shares` strictly enough for a designer who looks
every day.
"""

from sparring.report.verdict.shares import Finding
from sparring.report.verdict.summary import Verdict, verdict_of

__all__ = ["Finding", "Verdict", "verdict_of"]
