"""A study under way. The `runner` takes people through it, in `conditions` that are each a director."""

from sparring.director.study.exporting import export_study
from sparring.director.study.runner import Runner

__all__ = ["Runner", "export_study"]
