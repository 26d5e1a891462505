"""The HTML report on a log: `findings` and `advice` in words, `figures` for its charts, and the `page`."""

from sparring.report.interest.page import report_logs

__all__ = ["report_logs"]
