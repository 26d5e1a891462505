"""Times as people and their programs write them."""

from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

import sparring
from sparring import SparringError
from sparring.attempts.reading import read_attempts
from sparring.core.description import Description
from sparring.core.layout import Layout
from sparring.tables import delimited
from sparring.tables.log import read_logs

MOMENT = datetime(2024, 3, 9, 14, 5, 33, tzinfo=UTC).timestamp()
WRITTEN = {  # with the seconds after MOMENT
    "2024.03.09-14.05.33:123": 0.123,
    "[2024.03.09-14.05.33:123][ 42]": 0.123,
    "2024.03.09-14.05.33": 0,
    "2024-03-09_14-05-33": 0,
    "20240309T140533Z": 0,
    "20240309140533": 0,
    "2024-03-09 14:05:33,250": 0.25,
    "2024-03-09T14:05:33.1234567+00:00": 0.1234567,
    "2024-03-09 14:05": -33,
    "9 March 2024 14:05:33": 0,
    "09-MAR-24 02:05:33 PM": 0,
    "March 9th, 2024 at 2:05:33\N{NARROW NO-BREAK SPACE}p.m.": 0,
    "Mar 9, 2024, 12:05:33 AM": -14 * 3_600,
    "Mar 9, 2024 12:05pm": -2 * 3_600 - 33,
    "9 March 2024 2pm": -333,
    "Mar 9, 2024, 2 P.M.": -333,
    "9. März 2024 14 Uhr": -333,
    "Saturday, March 9, 2024 2:05:33 PM": 0,
    "Sat, 09 Mar 2024 15:05:33 +0100": 0,
    "Sat Mar  9 14:05:33 2024": 0,
    "Sat Mar  9 09:05:33 EST 2024": 0,
    "Sat Mar 09 2024 19:35:33 GMT+0530 (India Standard Time)": 0,
    "09/Mar/2024:06:05:33 -0800": 0,
    "2024/03/09 4:05:33 PM GMT+2": 0,
    "2024-03-09T15:05:33+01:00[Europe/Paris]": 0,
    "Samstag, 9. März 2024 um 15:05:33 MEZ": 0,
    "9 de marzo de 2024, 14:05:33": 0,
    "2024年3月9日 14:05:33": 0,
    "Sat 3/9/2024 14:05:33": 0,
    "Sat 9/3/24 14:05:33": 0,
    "9.3.2024 14.05.33": 0,
}


def rounds_of(*times, **options):
    """Each two make a round."""
    log = pl.DataFrame({"round": [place // 2 for place in range(len(times))], "time": times})
    return read_logs([log], Layout(**options)).rounds


@pytest.mark.parametrize("text", WRITTEN)
def test_a_moment(text):
    assert rounds_of(text, text)["start"][0] - MOMENT == pytest.approx(WRITTEN[text], abs=1e-6)


@pytest.mark.parametrize(
    ("start", "end", "seconds"),
    [
        ("11:59:50 PM", "12:00:10 AM", 20),
        ("11:59 am", "12:01 pm", 120),
        ("23:59:50:500", "00:00:10:000", 19.5),
        ("Dec 31 23:59:50", "Jan  1 00:00:10", 20),
        ("02-28 23:59:50.000", "03-01 00:00:10.000", 20),
        ("04/03/2024 23:59:50", "05/03/2024 00:00:10", 20),
        ("03/04/24 11:59:50 PM", "03/05/24 12:00:10 AM", 20),
        ("12/31/99 23:59:50", "01/01/00 00:00:10", 20),
        ("24-03-04 23:59:50", "24-03-05 00:00:10", 20),
        ("2024-03-31 01:59:50 CET", "2024-03-31 03:00:10 CEST", 20),
        ("2024-03-09 10:00:00 WIT", "2024-03-09 10:00:20 WIT", 20),
        ("2024-03-09 23:59:50", "2024-03-10", 10),
        ("45360.999884259", "45361.000115741", 20),
        ("45360.5", "45380.5", 20),
        ("23:59:50", "1 day, 0:00:10", 20),
    ],
)
def test_a_rounds_length(start, end, seconds):
    assert rounds_of(start, end)["duration"].to_list() == [seconds]


@pytest.mark.parametrize(
    "text",
    [
        "2024-02-30 10:00:00",
        "2024-03-09 25:00:00",
        "Mon 9 Mar 2024 10:00",
        "2024-03-09 10:00:00 or so",
        "soon",
    ],
)
def test_what_is_no_time_is_named(text):
    with pytest.raises(SparringError, match=f"line 4, column time: .*{text}"):
        rounds_of(*["2024-03-09 10:00:00"] * 3, text)


@pytest.mark.parametrize(
    "text", ["1:30", "0:01:30", "90 s", "1m30s", "1 min 30 sec", "PT1M30S", "1.5 minutes"]
)
def test_a_duration(text):
    assert read_logs([{"duration": [text]}]).rounds["duration"].to_list() == [90]


def test_a_long_duration_is_no_time_of_day():
    assert read_logs([{"duration": ["13:00:00"]}]).rounds["duration"].to_list() == [13 * 3_600]


def test_rounds_after_midnight_come_after_those_before_it():
    rounds = rounds_of("00:10:00", "00:11:00", "23:50:00", "23:51:00", "23:59:30", "00:00:30")
    assert (rounds["start"].arg_sort().to_list(), set(rounds["duration"])) == ([1, 2, 0], {60})
    assert rounds_of("08:00:00", "08:01:00", "21:00:00", "21:01:00")["start"].is_sorted()


def test_a_date_and_a_time_in_two_columns():
    log = {"round": [1, 1], "day": ["9 Mar 2024", "11 Mar 2024"], "time": ["10:00:00", "10:00:05"]}
    assert read_logs([log], Layout(columns={"time": "day+time"})).rounds["duration"][0] == 2 * 86_400 + 5


def test_an_order_of_day_and_month_that_matters_is_settled_or_asked_about(tmp_path, monkeypatch):
    times = ["01/02/2024 10:00:00", "03/02/2024 10:00:00"]
    with pytest.raises(SparringError, match=r"'0./02/2024'.*--dates dmy or --dates mdy"):
        rounds_of(*times)
    assert [rounds_of(*times, dates=order)["duration"][0] / 86_400 for order in ("dmy", "mdy")] == [2, 60]
    monkeypatch.setattr(delimited, "BATCH_CHARACTERS", 100)
    for last, days in (("13/02/2024", 2), ("02/13/2024", 60)):  # in a later batch
        rows = [f"1,{time}" for time in times * 60] + [f"2,{last} 10:00:00"]
        (log := tmp_path / "log.csv").write_text("\n".join(["round,time", *rows]))
        assert read_logs([log]).rounds["duration"][0] == days * 86_400


def test_rounds_in_order_settle_it_too():
    def starts(*dates):
        return rounds_of(*[f"{date}/2024 10:00:0{n}" for date in dates for n in (0, 5)])["start"]

    assert starts("03/04", "03/05", "04/01").diff().to_list()[1:] == [86_400, 27 * 86_400]
    with pytest.raises(SparringError, match="--dates"):
        starts("03/05", "04/01", "03/04")


@pytest.mark.parametrize(
    "form",
    ["%d %B %Y %H:%M", "%Y.%m.%d-%H.%M.%S:000", "%a %b %d %I:%M:%S %p %Y", "%b %d, %Y", "%m/%d/%y %I:%M %p"],
)
def test_attempts_are_checked_against_any_such_column(form):
    times = [(datetime(2024, 1, 29, 11) + timedelta(hours=25 * n)).strftime(form) for n in range(6)]

    def warnings(times):
        table = {"player": ["ann"] * 6, "outcome": ["won"] * 6, "when": times}
        return read_attempts(table, Description(name="game")).reading.warnings

    assert warnings(times) == []
    with pytest.raises(SparringError, match="newest rounds come first"):
        warnings(times[::-1])


def test_attempts_that_may_run_backwards_name_the_option(tmp_path):
    (game := tmp_path / "game.toml").write_text('name = "game"')
    table = {"player": ["ann"] * 2, "outcome": ["won"] * 2, "when": ["01/02/2024", "02/01/2024"]}
    assert "--dates dmy or --dates mdy" in sparring.import_attempts(game, table).warnings[0]
    assert sparring.import_attempts(game, table, dates="mdy").warnings == []
    with pytest.raises(SparringError, match="newest rounds come first"):
        sparring.import_attempts(game, table, dates="dmy")
