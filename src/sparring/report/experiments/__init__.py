"""The groups of an experiment, side by side.

Players count for the group that they were assigned to, and each counts once. `players` has how long they
stayed, and `standings` compares that with `intervals` that may be looked at any number of times. `advice`
puts the result into words, unless `balance` finds that the winner's players are missing.
"""

from sparring.report.experiments.experiment import compare

__all__ = ["compare"]
