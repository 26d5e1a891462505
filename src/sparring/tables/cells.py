"""Reading cells as text, numbers and times, and keeping count of those that are none of these."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

import polars as pl

from sparring.core.errors import SparringError
from sparring.core.value import LARGEST
from sparring.core.words import composed, is_in_word
from sparring.tables.dates import Calendar
from sparring.tables.times import moments, spans

LINE = "line in the file"  # a column that the reader adds
BLANKS = ["", "na", "n/a", "nan", "null", "none", "#n/a"]  # what tools write for no value
ERRORS = (  # what a spreadsheet writes for a formula that failed
    r"(?i)^(#(N/A|N/D|NV|N/B|NAME\?|(DIV/0|VALUE|WERT|REF|BEZUG|NUM|ZAHL|NULL|SPILL|CALC|ERROR)!)|Err:\d{3})$"
)
LISTED = 30  # spoiled cells in one message

GROUPED = r"^[-+]?[1-9]\d{{0,2}}(\{0}\d{{3}})+"  # digits in thousands, parted by this mark
STAMPED = (1.9e13, 2.1e13)  # 20260309140533 is a date and time
PLACES = ("@file", "@folder", "@row")  # that may stand for a column
LATEST = 1e4 * LARGEST  # nanoseconds since 1970 fit


def plain_name(title: str) -> str:
    """A header without its letter case, spaces, punctuation or a unit in brackets."""
    name = re.sub(r"[(\[].*[)\]]\s*$", "", composed(title).replace("İ", "i").casefold())
    return "".join(filter(is_in_word, name))


def matched(word: str, patterns: Mapping[str, str], ours: tuple[str, ...]) -> str | None:
    """What the user's word means: by the first of their patterns that fits, or as one of ours."""
    word = composed(word).casefold()
    for written, meaning in patterns.items():
        if (pattern := composed(written).casefold()) == word or fnmatchcase(word, pattern):
            return meaning
    return word if word in ours else None


@dataclass
class Notation:
    """How one file writes numbers and times, as far as its cells have shown."""

    decimal: str | None = None
    separator: str = ","
    has_clock: bool = False  # times of day, with no date
    sheet: str | None = None  # being read, in a workbook
    doubled: Mapping[str, int] = field(default_factory=dict)  # names that two columns have, with their line


@dataclass
class Faults:
    """Spoiled cells, over all the files of one run."""

    count: int = 0
    listed: list[tuple[str, int, str]] = field(default_factory=list)
    kinds: dict[str, tuple[int, str]] = field(default_factory=dict)  # by column: a count, and an example

    def summary(self) -> list[str]:
        return [f"{count:,} in column {title}, as on {one}" for title, (count, one) in self.kinds.items()]

    def refuse(self, otherwise: str = "") -> None:
        if self.count:
            listed = sorted(self.listed)
            if self.count > LISTED:  # then each kind of fault once says more
                listed = sorted({fault[2]: fault for fault in reversed(listed)}.values())[:LISTED]
            lines = [f"{name}, line {line}, {cause}." for name, line, cause in listed]
            more = [f"and {self.count - len(lines):,} more."] * (self.count > len(lines))
            fix = f"Mend {f'these {self.count:,} cells' if self.count > 1 else 'it'}{otherwise}."
            raise SparringError("\n".join([*lines, *more, fix]))


class Table:
    """A batch of rows, whose columns are known by their plain names. A spoiled cell reads as null."""

    def __init__(self, name: str, rows: pl.DataFrame, notation: Notation, faults: Faults) -> None:
        self.file, self.notation, self._faults = name, notation, faults
        self.name = f"{name}, sheet {notation.sheet}" if notation.sheet else name
        self._doubled = notation.doubled
        self.titles = {plain_name(title): title for title in reversed(rows.columns) if title != LINE}
        # Only a row whose first cell is blank can be empty, which saves looking at the rest.
        cells = [
            pl.col(title).cast(pl.String).str.strip_chars().fill_null("") == ""
            for title, kind in rows.schema.items()
            if title != LINE and not kind.is_nested()
        ]
        doubtful = rows.filter(cells[0]) if cells else rows.clear()
        empty = doubtful.filter(*cells)[LINE].to_list() if len(doubtful) else []
        self.rows = rows.filter(~pl.col(LINE).is_in(empty)) if empty else rows

    def __contains__(self, column: str) -> bool:
        return column in self.titles

    def rename(self, theirs: Mapping[str, str]) -> None:
        """Know these columns by our names for them, and no longer by their own."""
        others = {name: title for name, title in self.titles.items() if name not in theirs.values()}
        self.titles = others | {ours: self.titles[name] for ours, name in theirs.items()}
        self._doubled = {
            **self._doubled,
            **{ours: self._doubled.get(name, 0) for ours, name in theirs.items()},
        }

    def spoil(self, wrong: pl.Series, column: str, wanted: str) -> None:
        if not (count := int(wrong.sum())):
            return
        self._faults.count += count
        title, has_room = self.titles.get(column, column), len(self._faults.listed) < 10 * LISTED
        shown = self.rows.filter(wrong).head(LISTED if has_room else 1)
        values = shown.get_column(title, default=[None] * len(shown))
        found = ["an empty cell" if one is None or one == "" else repr(str(one)[:80]) for one in values]
        example = f"line {shown[LINE][0]}: expected {wanted}, found {found[0]}"
        earlier, example = self._faults.kinds.get(title, (0, example))
        self._faults.kinds[title] = (earlier + count, example)
        if has_room:
            self._faults.listed += [
                (self.name, line, f"column {title}: expected {wanted}, found {one}")
                for line, one in zip(shown[LINE], found, strict=True)
            ]

    def is_error(self, column: str) -> pl.Series:
        """Such as #N/A. That passes for a blank, which will not do where a blank stands for some value."""
        return _trimmed(self._raw(column)).str.contains(ERRORS).fill_null(False)

    def is_blank(self, column: str) -> pl.Series:
        return _trimmed(self._raw(column)).str.to_lowercase().is_in(BLANKS).fill_null(True)

    def text(self, column: str, tidy: Callable[[str], str | None] = str) -> pl.Series:
        """With plain spaces and trimmed, as categories. `tidy` is called once for each different text."""
        raw = self._raw(column)
        if raw.null_count() == len(raw):
            return raw.cast(pl.String).cast(pl.Categorical)
        coded = _as_text(raw).cast(pl.Categorical)
        seen = coded.unique().drop_nulls().cast(pl.String).to_list()
        tidied = [tidy(" ".join(composed(one).split())) if one.strip() else None for one in seen]
        return (
            coded
            if tidied == seen
            else coded.replace_strict(seen, tidied, default=None, return_dtype=pl.Categorical)
        )

    def joined(self, columns: Sequence[str], *, whole_path: bool = False) -> pl.Series:
        """The text of several columns, among which PLACES stand for where a row is."""
        path = Path(self.file)
        places = {"@file": self.name if whole_path else path.stem, "@folder": path.resolve().parent.name}

        def part(column: str) -> pl.Series:
            if column == "@row":
                return f"{Path(self.name).name}:" + self.rows[LINE].cast(pl.String)
            return (
                pl.repeat(places[column], len(self.rows), eager=True)
                if column in places
                else self.text(column)
            )

        parts = list(map(part, columns))
        return parts[0] if len(parts) == 1 else pl.select(pl.concat_str(parts, separator=" ")).to_series()

    def numbers(self, column: str) -> pl.Series:
        """Blank cells are null too, but not spoiled."""
        return self._checked(self._parse(self._raw(column)), column, "a number such as 1.5", LARGEST)

    def different_numbers(self, column: str) -> pl.Series:
        """Quickly, where a column holds one value throughout."""
        raw = self._raw(column)
        is_constant = len(raw) and raw.eq_missing(raw[0]).all()
        if is_constant and (first := self._parse(raw.head(1))).is_between(0, LARGEST).any():
            return first
        return self.numbers(column).drop_nulls().unique()

    def peek(self, column: str) -> pl.Series:
        """The numbers in a column that is not otherwise read, so that nothing in it counts as spoiled."""
        return self._parse(self._raw(column))

    def shares(self, column: str) -> pl.Series:
        """As `peek`, with 79% as 0.79."""
        numbers = self.peek(column)
        if (raw := self._raw(column)).dtype != pl.String:
            return numbers
        return numbers.fill_null(self._parse(_trimmed(raw).str.extract(r"^(.*?)\s*%$")) / 100)

    def durations(self, column: str) -> pl.Series:
        """Numbers as they are; 1:30 and 1m 30s in seconds."""
        raw = self._raw(column)
        if raw.dtype in (pl.Time, pl.Duration):
            return raw.cast(pl.Duration("us")).cast(pl.Int64) / 1e6
        if self._is_mostly_unread(values := self._parse(raw), column):
            values = _once_each(raw, spans)["seconds"]
        elif values.has_nulls():  # among bare numbers, only what says that it is in seconds too
            values = values.fill_null(self._parse(_trimmed(raw).str.extract(r"^(.*?)\s*s(?:ecs?)?$")))
        return self._checked(values, column, "a time written like the others, such as 12.5 or 1:30", LATEST)

    def times(self, columns: Sequence[str], calendar: Calendar) -> pl.Series:
        """From one column, or a date's and a time's. Numbers stay as they are, and the rest are in seconds.

        A date that is written out is in one of the calendar's slots.
        """
        column = columns[-1]
        raw = self._raw(column) if len(columns) == 1 else self.joined(columns)
        if raw.dtype in (pl.Datetime, pl.Date):
            return raw.dt.epoch("us") / 1e6
        if raw.dtype in (pl.Time, pl.Duration):
            self.notation.has_clock |= raw.dtype == pl.Time
            return self.durations(column)
        values = self._parse(raw)
        if len(values) > values.null_count() and values.is_between(*STAMPED).all():
            raw, values = _as_text(raw), values.clear(len(values))
        for read in (spans, lambda cells: moments(cells, calendar)):
            if not self._is_mostly_unread(values, column):
                break
            values, is_clock = _once_each(raw, read)
            if not self._is_mostly_unread(values, column):
                self.notation.has_clock |= is_clock.any()
        return self._checked(
            values, column, "a time written like the others, such as 12.5 or 2026-12-31 09:30:00.5", LATEST
        )

    def dates(self, column: str, calendar: Calendar) -> pl.Series:
        """In the calendar's slots, from a column that is not otherwise read. Anything else is null."""
        seconds, is_clock = _once_each(self._raw(column), lambda cells: moments(cells, calendar))
        return seconds.set(is_clock.fill_null(False), None)

    def learn_notation(self, columns: Sequence[str]) -> None:
        """Which mark is the decimal one. 1,234 alone could be either, but 1,25 or 0,125 settles it."""
        notation, texts = (
            self.notation,
            [self._raw(one) for one in columns if self._raw(one).dtype == pl.String],
        )
        if notation.decimal or not texts:
            return
        cells = pl.concat(
            [one.filter(one.str.contains_any([".", ","])).head(20_000).alias("") for one in texts]
        )
        if notation.sheet:  # a real number's cell says nothing of those that were typed as text
            cells = cells.filter(cells.cast(pl.Float64, strict=False).is_null())
        cells = _trimmed(cells).str.replace_all(r"[\s']", "")
        last_mark = cells.str.extract(r"^[-+\d.,]*([.,])\d+(?:[eE][-+]?\d+)?$")
        is_unclear = cells.str.contains(GROUPED.format(",") + "$") | cells.str.contains(
            GROUPED.format(".") + "$"
        )
        if len(clear := last_mark.filter(~is_unclear).drop_nulls()):
            notation.decimal = max(clear.mode())
        elif len(unclear := cells.filter(is_unclear & ((last_mark == ",") | (notation.separator == ";")))):
            raise SparringError(
                f"{self.name}: {unclear[0]!r} could have a decimal mark or a thousands mark. "
                "Say which is decimal, with --decimal . or --decimal ,"
            )

    def _is_mostly_unread(self, values: pl.Series, column: str) -> bool:
        """Of the cells that are not blank."""
        unread = values.null_count()
        return unread > len(values) / 2 and unread > (len(values) + self.is_blank(column).sum()) / 2

    def _raw(self, column: str) -> pl.Series:
        if column not in self.titles:
            return pl.repeat(None, len(self.rows), dtype=pl.Null, eager=True)
        if line := self._doubled.get(column):
            raise SparringError(f"{self.name}, line {line}: two columns are called {column}. Rename one.")
        if (raw := self.rows[self.titles[column]]).dtype.is_nested():
            raise SparringError(f"{self.name}, column {raw.name}: a cell must hold one value, not a list.")
        return raw

    def _parse(self, raw: pl.Series) -> pl.Series:
        if raw.dtype.is_numeric() or raw.dtype == pl.Null:
            return raw.cast(pl.Float64).fill_nan(None)
        text, decimal = raw.cast(pl.String), self.notation.decimal or "."
        quick = text.cast(pl.Float64, strict=False).fill_nan(None)
        if decimal == "." and quick.null_count() == text.null_count():
            return quick
        thousands = "," if decimal == "." else "."
        text = _trimmed(text).str.replace("\N{MINUS SIGN}", "-").str.replace_all(r"(\d)[\s'](\d{3})", "$1$2")
        is_grouped = text.str.contains(GROUPED.format(thousands) + rf"(\{decimal}\d*)?$")
        plain = text.str.replace_all(thousands, "", literal=True).str.replace(",", ".", literal=True)
        is_sound = is_grouped | ~text.str.contains(thousands, literal=True)
        numbers = plain.cast(pl.Float64, strict=False).fill_nan(None).set(~is_sound.fill_null(True), None)
        return quick.fill_null(numbers) if self.notation.sheet else numbers

    def _checked(self, values: pl.Series, column: str, wanted: str, largest: float) -> pl.Series:
        if (is_wrong := ~(values.abs() <= largest).fill_null(False) & self._raw(column).is_not_null()).any():
            is_wrong &= ~self.is_blank(column)
            self.spoil(is_wrong, column, wanted)
            return values.set(is_wrong, None)
        return values


def _once_each(raw: pl.Series, read: Callable[[pl.Series], pl.DataFrame]) -> pl.DataFrame:
    """Neighbouring rows of a log mostly have one time, which need be read only once."""
    text = raw.cast(pl.String)
    runs = text.rle_id()
    return read(text.filter(runs.is_first_distinct()))[runs]


def _as_text(raw: pl.Series) -> pl.Series:
    """Tools that know only floats write the round 12 as 12.0."""
    if raw.dtype.is_float():
        return raw.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return raw.cast(pl.String)


def _trimmed(raw: pl.Series) -> pl.Series:
    return raw.cast(pl.String).str.strip_chars()
