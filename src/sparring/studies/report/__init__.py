"""A study's analysis, in words, tables and charts."""

from pathlib import Path

from sparring.report.sections import write_sections
from sparring.studies.analysis import Analysis
from sparring.studies.report.choices import cautions_on, sections_of

__all__ = ["cautions_on", "report_study", "sections_of"]

METHOD = (
    "Those for choices resample whole participants, and are never narrower than Wilson's on the answers "
    "alone. A test by participant flips all of a person's answers together. Answers of both or neither are "
    "counted, but take no part in the tests."
)


def report_study(analysis: Analysis, out: str | Path, title: str = "A playtest") -> None:
    """Write a study's analysis as one HTML file, which needs no server or network.

    Args:
        analysis: What `analyse_study` returned.
        out: The file to write.
        title: The report's heading.

    Raises:
        SparringError: If the file cannot be written.
    """
    write_sections(Path(out), title, cautions_on(analysis), sections_of(analysis), method=METHOD)
