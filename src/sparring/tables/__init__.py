"""The one reader and writer of tables. `sources` gives any file as batches; `cells` reads their values."""

from sparring.tables.cells import LINE, Faults, Table, matched, plain_name
from sparring.tables.sources import Source, expand, name_of, read_batches
from sparring.tables.writing import to_csv, write_csv

__all__ = [
    "LINE",
    "Faults",
    "Source",
    "Table",
    "expand",
    "matched",
    "name_of",
    "plain_name",
    "read_batches",
    "to_csv",
    "write_csv",
]
