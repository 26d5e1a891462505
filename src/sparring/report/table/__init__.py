"""The table of all a game's reported rounds, of which the dashboard's figures are functions.

It has a row for each member of a party, in the order in which the results came. `columns` lists what a row
holds, and `RoundsTable` keeps it up to date.
"""

from sparring.report.table.following import RoundsTable, rounds_table

__all__ = ["RoundsTable", "rounds_table"]
