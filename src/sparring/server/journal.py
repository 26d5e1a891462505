"""Structured logs: one JSON object a line."""

import json
import logging
import os
import queue
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

BACKLOG = 10_000  # lines; more are dropped, since a full pipe must never stall a request

_logger = logging.getLogger("sparring.service")


def log(event: str, level: str = "info", **fields: object) -> None:
    _logger.log(logging.getLevelNamesMapping()[level.upper()], event, extra={"fields": fields})


class _JsonLines(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.lines: queue.Queue[str | None] = queue.Queue(BACKLOG)

    def emit(self, record: logging.LogRecord) -> None:
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": moment, "level": record.levelname.lower(), "event": record.getMessage().strip()}
        if record.exc_info:
            line["error"] = logging.Formatter().formatException(record.exc_info)
        with suppress(queue.Full):
            self.lines.put_nowait(json.dumps(line | getattr(record, "fields", {})) + "\n")

    def write_all(self) -> None:
        while line := self.lines.get():
            with suppress(OSError):
                os.write(2, line.encode())
            if self.lines.empty():
                time.sleep(0.05)  # waking for each line would interrupt each request


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    handler, loggers = _JsonLines(), [_logger, logging.getLogger("uvicorn.error")]
    writer = threading.Thread(target=handler.write_all, name="journal", daemon=True)
    writer.start()
    _logger.setLevel(logging.INFO)
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
        with suppress(queue.Full):
            handler.lines.put_nowait(None)
        writer.join(timeout=1)
