"""The HTML report on a log: `findings` in words, `exhibits` for its charts, and the `page` that holds them."""

from sparring.report.interest.page import report_logs

__all__ = ["report_logs"]
