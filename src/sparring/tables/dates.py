"""Dates as people write them. 03/04/2026 may be either of two days, until the rest of a table settles it."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

import numpy as np
import polars as pl

from sparring.core.arrays import Floats

DAY = 86_400
SLOT = 4 * DAY  # has room for a day's times in any zone
FIRST_SLOT = -1e9  # below any real time, and small enough to keep microseconds
ORDERS = ("dmy", "mdy", "ymd")

# English, German, French, Spanish, Italian, Portuguese and Dutch, without accents. Three letters will do.
MONTHS = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
WEEKDAYS = (
    "monday montag lundi lunes lunedi segunda maandag",
    "tuesday dienstag mardi martes martedi terca dinsdag",
    "wednesday mittwoch mercredi miercoles mercoledi quarta woensdag",
    "thursday donnerstag jeudi jueves giovedi quinta donderdag",
    "friday freitag vendredi viernes venerdi sexta vrijdag",
    "saturday samstag samedi sabado sabato zaterdag",
    "sunday sonntag dimanche domingo domenica zondag",
)
FILLERS = {"t", "at", "of", "the", "st", "nd", "rd", "th", "um", "om", "a", "as", "las", "de", "er", "feira"}
FILLERS |= {"alle", "ore", "klo", "kl", *"年月日"}


class Calendar:
    """The dates of one run. Each stands in a slot of its own until all have been seen.

    `order` is one of ORDERS, if the user has said.
    """

    def __init__(self, order: str | None = None) -> None:
        self._order = order
        self._slots: dict[str, float | None] = {}
        self._days: dict[str, dict[str, int]] = {}  # by text and order, since 1970

    def __bool__(self) -> bool:
        return bool(self._days)

    def slot(self, text: str) -> float | None:
        """What stands for the midnight that begins this date, or None if it is no date."""
        if text not in self._slots:
            days = _days(text, self._order)
            self._slots[text] = FIRST_SLOT + SLOT * len(self._days) + DAY if days else None
            if days:
                self._days[text] = days
        return self._slots[text]

    def readings(self) -> dict[str, Floats]:
        """The days of all slots, by each order that could be meant. Orders that agree count once."""
        dates = self._days.values()
        fitting = [order for order in ORDERS if all(order in days for days in dates)]
        # If none fits them all, then several people wrote them, and each date has only itself to go by.
        found = {
            tuple(days.get(order, next(iter(days.values()))) for days in dates): order
            for order in reversed(fitting or ORDERS)
        }
        return {order: np.array(days, float) for days, order in reversed(found.items())}

    def question(self) -> str:
        """For when the readings differ in a way that matters."""
        readings = self.readings()
        text = list(self._days)[np.ptp(list(readings.values()), axis=0).argmax()]
        options = " or ".join(f"--dates {order}" for order in readings)
        return f"the date {text!r} can be read in more than one order. Say which, with {options}"

    def seconds(self, times: pl.Series, days: Floats) -> pl.Series:
        """Since 1970, by one of the readings. A time that has no date stays as it is."""
        places = ((times - FIRST_SLOT) // SLOT).fill_null(-1).to_numpy()
        places = np.where((places >= 0) & (places < len(days)), places, -1).astype(int)
        shifts = np.append(DAY * days - (FIRST_SLOT + SLOT * np.arange(len(days)) + DAY), 0)
        return times + pl.Series(shifts[places])


def lacks_year(text: str) -> bool:
    """As in a system log's Mar 9, or Android's 03-09."""
    return not _days(text, None) and bool(_days(f"{text} 2000", None))


def _days(text: str, given: str | None) -> dict[str, int]:
    """Since 1970, by each order in which this is a date."""
    plain = "".join(one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one))
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)(?=t?$)", r"\1-\2-\3", plain.lower())
    numbers = re.findall(r"[0-9]+", plain)
    words = [word for word in re.findall(r"[^\W\d_]+", plain) if word not in FILLERS]
    months = [word for word in words if len(word) > 2 and len(_named(word, MONTHS)) == 1]
    month = _named(months[-1], MONTHS)[0] + 1 if months and len(numbers) == 2 else None
    if month:
        words.remove(months[-1])
    weekdays = _named(words[0], WEEKDAYS) if words else range(7)
    if len(words) > 1 or len(numbers) != (2 if month else 3) or max(map(len, numbers)) > 4:
        return {}
    is_year_first, found = len(numbers[0]) == 4, {}
    for order in [given] if given else ORDERS:
        if month:
            written = "yd" if is_year_first or given == "ymd" else "dy"
        else:
            written = "ymd" if is_year_first else order
        parts = dict(zip(written, numbers, strict=True))
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year += 2000 if year < 69 else 1900  # as POSIX has it
        with suppress(ValueError):
            day = date(year, month or int(parts["m"]), int(parts["d"]))
            if year > 1800 and day.weekday() in weekdays:
                found[order] = (day - date(1970, 1, 1)).days
    if len(found) > 1 and not (month or is_year_first) and "-" not in plain:
        found.pop("ymd", None)  # a short year comes first only with hyphens, or if nothing else fits
    return found


def _named(word: str, names: Iterable[str]) -> list[int]:
    """The places of those that begin so."""
    return [place for place, row in enumerate(names) if f" {word}" in f" {row}"]
