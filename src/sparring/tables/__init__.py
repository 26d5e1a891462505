"""The one reader and writer of tables. `sources` gives any file as batches; `cells` reads their values."""

from sparring.tables.cells import LINE, PLACES, Faults, Table, matched, plain_name
from sparring.tables.dates import Calendar
from sparring.tables.memory import require_memory
from sparring.tables.sources import Source, expand, name_of, read_batches
from sparring.tables.writing import to_csv, write_csv

__all__ = [
    "LINE",
    "PLACES",
    "Calendar",
    "Faults",
    "Source",
    "Table",
    "expand",
    "matched",
    "name_of",
    "plain_name",
    "read_batches",
    "require_memory",
    "to_csv",
    "write_csv",
]
