"""A study under way.

The `runner` takes participants through their steps, in `conditions` that each have a director. `sets` scores
the rounds that they played, `progress` summarises who is where, and `exporting` writes the tables.
"""

from sparring.studies.running.exporting import export_study
from sparring.studies.running.runner import Runner

__all__ = ["Runner", "export_study"]
