"""What people's choices say. `findings` puts the parts together; each of the others is one statistic."""

from sparring.studies.analysis.findings import Analysis, Findings, analyse_study
from sparring.studies.analysis.size import participants_needed

__all__ = ["Analysis", "Findings", "analyse_study", "participants_needed"]
