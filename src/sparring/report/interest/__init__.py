"""The HTML report on a log: `findings` in words, `figures` for its charts, and the `page` itself."""

from sparring.report.interest.page import report_logs

__all__ = ["report_logs"]
