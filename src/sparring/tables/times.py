"""Times and durations that are written as text, in seconds."""

import re

import polars as pl

from sparring.tables.dates import Calendar, lacks_year

CLOCK = r"^(?:(\d+)(?: days?,? |\.))??(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)$"  # 1:30, or 2 days, 0:01:30.5
AMOUNT = r"(?:(\d+(?:\.\d+)?) ?(?:{}) ?)?"
UNITS = {"h|hrs?|hours?": 3_600, "m|mins?|minutes?": 60, "s|secs?|seconds?": 1, "ms": 0.001}
SPAN = "^(?:pt)?" + "".join(map(AMOUNT.format, UNITS)) + "$"  # 1m 30s

COMPACT = r"^((?:19|20)[0-9]{6})[-t_ ]?([0-9]{2})([0-9]{2})([0-9]{2})"  # 20260309T140533
# Where a colon will not do, as in a file's name or Unreal's 2026.03.09-14.05.33:123
DOTTED = r"^([0-9]+[-./][0-9]+[-./][0-9]+)(?:[-t_]|,? (?:klo )?)([0-9]{1,2})[-.]([0-9]{2})[-.]([0-9]{2})"
WHOLE_HOUR = r"(^|[ ,])([0-9]{1,2})( ?[ap]\.? ?m\b| uhr)"  # 2pm
MOMENT = (
    r"^(?:(?<date>.*?)[ ,:_t-]+)??(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})"
    r"(?::(?<second>[0-9]{2})(?:[.,:](?<fraction>[0-9]+))?)?"
    r"(?: ?(?<half>[ap])\.? ?m\b\.?| uhr)?(?<zone>.*?)(?: (?<year>[0-9]{4}))?$"
)
OFFSET = r"(?:utc|gmt)? ?([-+])(\d\d?):?(\d\d)?\b.*"
ZONES = {  # hours east. CST and IST mean several, of which only differences within one log matter
    **{"": 0, "z": 0, "ut": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2},
    **{
        "mez": 1,
        "mesz": 2,
        "eet": 2,
        "eest": 3,
        "msk": 3,
        "ist": 5.5,
        "sgt": 8,
        "hkt": 8,
        "jst": 9,
        "kst": 9,
    },
    **{"aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "brt": -3, "est": -5, "edt": -4, "cst": -6, "cdt": -5},
    **{"mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "akst": -9, "akdt": -8, "hst": -10},
}


def spans(cells: pl.Series) -> pl.DataFrame:
    """The `seconds` of each, and whether it `is_clock`: so written that it may be a time of day."""
    text = _tidy(cells).str.replace(r"(\d),(\d)", "$1.$2")
    days, hours, minutes, seconds = text.str.extract_groups(CLOCK).struct.unnest().cast(pl.Float64)
    clock = 86_400 * days.fill_null(0) + 3_600 * hours.fill_null(0) + 60 * minutes + seconds
    amounts = text.str.extract_groups(SPAN).struct.unnest().cast(pl.Float64)
    sizes = [amount * size for amount, size in zip(amounts, UNITS.values(), strict=True)]
    summed = pl.when(pl.coalesce(sizes).is_not_null()).then(pl.sum_horizontal(sizes))
    return pl.select(seconds=pl.coalesce(clock, summed), is_clock=hours.is_not_null() & days.is_null())


def moments(cells: pl.Series, calendar: Calendar) -> pl.DataFrame:
    """The `seconds` of each in the calendar's slots or, if it `is_clock` and has no date, since midnight."""
    text = _tidy(cells).str.replace(COMPACT, "$1 $2:$3:$4").str.replace(DOTTED, "$1 $2:$3:$4")
    parts = text.str.replace(WHOLE_HOUR, "${1}${2}:00${3}").str.extract_groups(MOMENT).struct.unnest()
    hour, minute, second = (pl.col(one).cast(pl.Float64).fill_null(0) for one in ("hour", "minute", "second"))
    half, has_time = pl.col("half"), pl.col("hour").is_not_null()
    parts = parts.select(
        date=pl.when(has_time)
        .then(pl.concat_str("date", "year", separator=" ", ignore_nulls=True))
        .otherwise(text),
        zone=pl.col("zone").str.strip_chars().fill_null(""),
        seconds=pl.when(hour < 24, minute < 60, second <= 60, has_time | (text != "")).then(
            3_600 * pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
            + 60 * minute
            + second
            + ("0." + pl.col("fraction")).cast(pl.Float64).fill_null(0)
        ),
        has_time=has_time,
    )
    # A log has few dates and zones, so each is read once.
    dates, zones = (parts[name].drop_nulls().unique(maintain_order=True) for name in ("date", "zone"))
    slots = {date: calendar.slot(date) for date in dates}
    undated = [date for date, slot in slots.items() if slot is None and (not date or lacks_year(date))]
    is_clock = pl.col("has_time") & pl.col("date").is_in(undated)
    midnight = pl.col("date").replace_strict(slots, default=None, return_dtype=pl.Float64)
    offsets = {zone: _offset(zone, is_alone=len(set(zones) - {""}) == 1) for zone in zones}
    seconds = pl.col("seconds") - pl.col("zone").replace_strict(offsets, return_dtype=pl.Float64)
    return parts.select(
        seconds=pl.when(is_clock).then(seconds % 86_400).otherwise(midnight + seconds), is_clock=is_clock
    )


def _tidy(cells: pl.Series) -> pl.Series:
    """Unreal follows a time with its frame's number, and JavaScript a zone with its name."""
    text = cells.str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()
    return text.str.replace(r"^\[([^\]]*)\](\[[ \d]*\])?$", "$1").str.replace(r" ?\([^)]*\)$", "")


def _offset(zone: str, *, is_alone: bool) -> float | None:
    """In seconds. Which zone a name means makes no difference if it is the only one."""
    if (parts := re.fullmatch(OFFSET, zone)) and int(parts[2]) <= 14:
        return float(f"{parts[1]}1") * (3_600 * int(parts[2]) + 60 * int(parts[3] or 0))
    if zone in ZONES:
        return 3_600.0 * ZONES[zone]
    return 0.0 if is_alone and re.fullmatch(r"[a-z]{1,4}t|[a-z_]+(/[a-z_-]+)+|[a-z ]+ time", zone) else None
