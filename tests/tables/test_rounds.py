"""Tables of rounds as designers keep them: with a Result, a Start and an End, or a Date."""

from datetime import datetime, timedelta

import polars as pl
import pytest

import sparring
from sparring import SparringError
from sparring.tables.log import read_logs

LENGTHS = [60, 180, 120, 420, 240, 300]
STARTS = [datetime(2026, 12, 3, 23, 30) + timedelta(minutes=9 * n) for n in range(6)]  # one passes midnight
ENDS = [start + timedelta(seconds=length) for start, length in zip(STARTS, LENGTHS, strict=True)]
WRITTEN = {
    "month first": lambda at: f"{at:%m/%d/%Y %I:%M:%S %p}",
    "day first": lambda at: f"{at:%d/%m/%y %H:%M}",
    "a time of day": lambda at: f"{at:%H:%M:%S}",
    "hours and minutes": lambda at: f"{at:%H:%M}",
    "typed": lambda at: at,
    "seconds": lambda at: (at - datetime(1970, 1, 1)).total_seconds(),
    "a spreadsheet's": lambda at: (at - datetime(1899, 12, 30)) / timedelta(days=1),
}


def cautions(log, **options):
    return {flag.name: flag.message for flag in sparring.score_logs(log, **options)[0].flags}


@pytest.mark.parametrize("form", WRITTEN)
def test_a_round_lasts_from_its_start_to_its_end(form):
    start, end = ([WRITTEN[form](at) for at in times] for times in (STARTS, ENDS))
    for log in ({"Start": start, "End": end, "Outcome": ["won"] * 6}, {"Started at": start, "End time": end}):
        assert read_logs([pl.DataFrame(log)]).rounds["duration"].to_list() == pytest.approx(LENGTHS)


def test_other_starts_and_ends_are_named_and_checked():
    log, columns = pl.DataFrame({"In": [0, 100, 200], "Out": [30, 150, 190]}), {"start": "In", "end": "Out"}
    with pytest.raises(SparringError, match="line 3, column Out: expected a time after the start"):
        sparring.score_logs(log, columns=columns)
    assert sparring.score_logs(log.head(2), columns=columns)[0].interest is not None


@pytest.mark.parametrize(("start", "end"), [("cave", "lake"), (100, 40)])
def test_a_start_and_an_end_that_are_no_times_give_no_score_and_no_clean_bill(tmp_path, start, end):
    log = pl.DataFrame({"Start": start, "End": end, "outcome": ["won", "caught"] * 20})
    (score,) = sparring.report_logs(log, out=tmp_path / "a.html")
    assert (score.interest, score.catch_rate) == (None, 0.5)
    assert "Nothing in this log" not in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("column", "outcomes", "said"),
    [
        ({"Result": ["A", "B"] * 3}, {}, "--column outcome=Result"),
        ({"How it went": ["Died", "Win"] * 3}, {}, '--column "outcome=How it went"'),
        ({"Fin": ["mort", "gagné"] * 3}, {"mort": "caught", "gag*": "won"}, "--column outcome=Fin"),
        ({"Notes": ["fun", "slow"] * 3}, {"died": "caught"}, "--outcome has nothing to apply to"),
    ],
)
def test_a_missing_outcome_column_is_pointed_out(column, outcomes, said):
    assert said in cautions(pl.DataFrame({"duration": LENGTHS} | column), outcomes=outcomes)["no_outcome"]


def test_a_log_with_nothing_like_an_outcome_needs_none():
    assert "no_outcome" not in cautions(pl.DataFrame({"duration": LENGTHS, "Notes": ["fun", "slow"] * 3}))


@pytest.mark.parametrize(
    ("dull_days", "lively_days", "trend"),
    [(None, None, None), ([3], [3], None), ([3, 4], [3, 4], None), ([3], [4], "rises"), ([4], [3], "falls")],
)
def test_a_trend_goes_by_dates_and_never_by_the_order_of_files(tmp_path, dull_days, lively_days, trend):
    builds = [([60, 61, 62] * 20, dull_days), ([20, 45, 120] * 20, lively_days)]
    for number, (lengths, days) in enumerate(builds):
        dates = {"Date": sorted(f"{day} Dec 2026" for day in days * (60 // len(days)))} if days else {}
        pl.DataFrame({"duration": lengths} | dates).write_csv(tmp_path / f"build{number}.csv")
    sparring.report_logs(tmp_path, out=tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert [one for one in ("rises", "falls") if f"Interest {one} by" in page] == [trend] * bool(trend)
