"""Searching, sorting and paging a list of players or contexts."""

from typing import NamedTuple

import polars as pl

DIGITS = 20  # to which a number within a name is padded, so that level 2 comes before level 10


class Listing(NamedTuple):
    sort: str
    descending: bool = False
    search: str = ""
    skip: int = 0

    def page(self, rows: pl.DataFrame, names: str, size: int) -> tuple[pl.DataFrame, dict[str, int | None]]:
        """With the `total` that match, and where the `next` page starts. Ties go by name, and so stay put."""
        name = pl.col(names).cast(pl.String)
        found = rows.filter(name.str.to_lowercase().str.contains(self.search.lower(), literal=True))
        key, end = _natural(name) if self.sort == "name" else pl.col(self.sort), self.skip + size
        page = found.sort(key, name, descending=[self.descending, False], nulls_last=True)[self.skip : end]
        return page, {"total": len(found), "next": end if end < len(found) else None}


def _natural(name: pl.Expr) -> pl.Expr:
    padded = name.str.to_lowercase().str.replace_all("[0-9]+", f"{'0' * DIGITS}$0")
    return padded.str.replace_all(f"0*([0-9]{{{DIGITS}}})([^0-9]|$)", "${1}${2}")
