"""Figures for people to read: from stored rounds for the dashboard, and in `interest` from a log."""

from sparring.report.dashboard.players import of_round
from sparring.report.pacing.stored import pacing_findings
from sparring.report.rounds import table_of_rounds

__all__ = [
    "of_round",
    "pacing_findings",
    "table_of_rounds",
]
