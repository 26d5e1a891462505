"""A study's analysis, in words, tables and charts. The terminal and the page show the same `sections`."""

from pathlib import Path

from sparring.report.page import write_page
from sparring.report.study.sections import cautions_on, sections_of
from sparring.study.analysis import Analysis

__all__ = ["cautions_on", "report_study", "sections_of"]


def report_study(analysis: Analysis, out: str | Path, title: str = "A playtest") -> None:
    """Write the analysis as one HTML file."""
    parts = sections_of(analysis)
    plots = [section.plot for _, sections in parts for section in sections if section.plot]
    write_page(
        "study.html", Path(out), {}, title=title, cautions=cautions_on(analysis), parts=parts, data=plots
    )
