"""A workbook must read as its table would from CSV."""

from datetime import datetime, time, timedelta

import pytest
from openpyxl import Workbook

import sparring
from sparring import SparringError
from sparring.tables import workbooks
from sparring.tables.log import read_logs

ROUNDS = [["Variant", "Duration (s)", "Outcome"], ["a", 30, "won"], ["a", 12.5, "caught"], ["a", 41, "won"]]
NOTES = [["Playtest summary"], ["Variant", "Rounds"], ["a", 3]]


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        book = Workbook()  # which starts with an empty sheet
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(path := tmp_path / "book.xlsx")
        return path

    return save


def durations(path):
    return read_logs([path]).rounds["duration"].to_list()


def test_the_table_is_found_among_sheets_and_under_titles(book, monkeypatch):
    monkeypatch.setattr(workbooks, "BATCH_ROWS", 3)
    placed = [["Our playtest"], [], *([None, *row] for row in ROUNDS)]
    path = book(Notes=NOTES, Hidden=ROUNDS, Data=placed)
    assert durations(path) == durations(path.parent) == [30, 12.5, 41]
    path.with_suffix(".csv").write_text("duration\n7")
    assert durations(path.parent) == [7]


def test_sheets_that_are_alike_are_asked_about(book):
    path = book(Notes=NOTES, Old=ROUNDS, New=ROUNDS[:3])
    with pytest.raises(SparringError, match=r"'Old', 'New' each hold such a table.*--sheet"):
        durations(path)
    with pytest.raises(SparringError, match="no sheet called 'Newer'"):
        sparring.score_logs(path, sheet="Newer")
    assert sparring.score_logs(path, sheet="new")[0].rounds == 2
    scores = sparring.score_logs(path, sheet="*", columns={"variant": "sheet"})
    assert [(one.variant, one.rounds) for one in scores] == [("New", 2), ("Old", 3)]


@pytest.mark.parametrize(
    "cells",
    [
        [datetime(2024, 3, 9, 23, 59, 50), datetime(2024, 3, 10), datetime(2024, 3, 10, 0, 0, 10, 500_000)],
        [time(23, 59, 50), time(0), time(0, 0, 10, 500_000)],
        [timedelta(hours=24, seconds=seconds) for seconds in (-10, 0, 10.5)],
    ],
)
def test_real_dates_and_times(book, cells):
    assert durations(book(Log=[["round", "time"], *([1, cell] for cell in cells)])) == [20.5]


def test_real_durations(book):
    assert durations(book(Log=[["duration"], [time(0, 1, 30)], [timedelta(hours=25)]])) == [90, 90_000]


def test_a_numbers_cell_is_in_no_doubt_whatever_the_decimal_mark(book):
    path = book(Log=[["duration"], [1.234], ["2,5"], ["3,5"], [10.5], ["1.234"]])
    assert durations(path) == [1.234, 2.5, 3.5, 10.5, 1_234]


def test_a_failed_formula_is_named_by_its_sheet_and_row(book):
    with pytest.raises(SparringError, match=r"sheet Data, line 6, column Duration \(s\).*#DIV/0!"):
        durations(book(Data=[["Title"], *ROUNDS, ["a", "#DIV/0!", "won"]]))


def test_a_workbook_that_is_cut_short_or_empty_says_so(book):
    with pytest.raises(SparringError, match="is empty"):
        durations(path := book())
    path.write_bytes(path.read_bytes()[:2_000])
    with pytest.raises(SparringError, match="cannot be read"):
        durations(path)


def test_attempts_count_once_from_csv_and_from_a_workbook(book, tmp_path):
    (game := tmp_path / "game.toml").write_text('name = "game"')
    rows = [[7, "won", 0.1 + 0.2, datetime(2024, 3, 9, 14, 5)], [7, "caught", 2, datetime(2024, 3, 10)]]
    path = book(Notes=NOTES, Data=[["Attempts"], ["player", "outcome", "score", "when"], *rows])
    (text := tmp_path / "a.csv").write_text(
        "player,outcome,score,when\n7,won,0.3,9/3/24 14:05\n7,caught,2,10/3/24"
    )
    assert [sparring.import_attempts(game, table).added for table in (path, text)] == [2, 0]
    assert sparring.backtest(game, path, tmp_path / "out.csv").rounds == 2


def test_a_studys_ratings(book):
    columns = {"participant": [1, 2, 3, 4], "condition": list("abab"), "rating": [1, 4, 2, 4.5]}
    path = book(Notes=NOTES, Ratings=[list(columns), *zip(*columns.values(), strict=True)])
    assert sparring.analyse_study(path) == sparring.analyse_study(columns)
