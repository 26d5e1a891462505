"""Structured logs on standard error: one JSON object a line.

A pipe that nobody reads must stall neither a request nor the exit. So a `QueueHandler` passes lines to a
thread. That thread is not a `QueueListener`, whose `stop` waits for a blocked write without limit, as
`logging.shutdown` then does for the lock of the handler that is writing.
"""

import json
import logging
import os
import queue
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from logging.handlers import QueueHandler

BACKLOG = 10_000  # lines; more are dropped

_logger = logging.getLogger("sparring.service")


def log(event: str, level: int = logging.INFO, **fields: object) -> None:
    _logger.log(level, event, extra={"fields": fields})


@contextmanager
def logging_to_stderr(level: int = logging.WARNING) -> Iterator[None]:
    """Write Sparring's log from `level` up, and Uvicorn's warnings. Requests are logged at `INFO`."""
    records: queue.Queue[logging.LogRecord | None] = queue.Queue(BACKLOG)
    handler, loggers = _DroppingQueueHandler(records), [_logger, logging.getLogger("uvicorn.error")]
    handler.setFormatter(_JsonFormatter())
    writer = threading.Thread(target=_write, args=[records], name="logs", daemon=True)
    writer.start()
    _logger.setLevel(level)
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
        with suppress(queue.Full):
            records.put_nowait(None)
        writer.join(timeout=1)


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": moment, "level": record.levelname.lower(), "event": record.getMessage().strip()}
        if record.exc_info:
            line["error"] = self.formatException(record.exc_info)
        return json.dumps(line | getattr(record, "fields", {}))


class _DroppingQueueHandler(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):  # the base class would report this on standard error, and block there
            super().enqueue(record)


def _write(records: queue.Queue[logging.LogRecord | None]) -> None:
    while record := records.get():
        with suppress(OSError):
            os.write(2, f"{record.msg}\n".encode())  # `sys.stderr` would hold its lock while blocked
        if records.empty():
            time.sleep(0.05)  # waking for each line would interrupt each request
