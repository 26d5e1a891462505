"""A study under way. The `runner` takes people through it, in `conditions` that are each a director."""

from sparring.studies.running.exporting import export_study
from sparring.studies.running.runner import Runner

__all__ = ["Runner", "export_study"]
