"""The table of rounds says what the stored rounds say, whoever changes them."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from sparring import Director, import_attempts
from sparring.report.table import RoundsTable, following, rounds_table
from sparring.store import Key, Store, history
from sparring.store.engines.common import driver_of
from sparring.store.history import History
from sparring.store.schema import revisions

FILE = """
name = "cave"
contexts.bonus = { measure = "coins", target = 20, harder = "down" }
knobs.speed = { low = 1.0, high = 6.0, harder = "up", live = true }
knobs.ground = { choices = ["2", 1.5, 3, "é\\"x"] }
"""
FROWN = {f"au{unit}": {"times": [*range(9)], "values": [0.9] * 9} for unit in range(1, 27)}


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "game.toml").write_text(FILE, encoding="utf-8")
    return path


@pytest.fixture
def director(file, database, monkeypatch):
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    with closing(Director.open(file, data=database)) as director:
        yield director


@pytest.fixture
def followed(director, database):
    """Gives the rows as another process has them, after checking them against a fresh reading."""
    with closing(Store(database)) as store:
        table = RoundsTable(store, director.description)

        def rows():
            assert table.update() == 1
            assert_frame_equal(table.rows, rounds_table(store, director.description))
            return table.rows

        rows.table = table
        yield rows


def play(director, *players, context=None, **result):
    for player in players:
        setup = director.next_round(player, context, wait=False)
        director.report(setup, **{"duration": 9, "outcome": "won"} | result)
    return setup


def test_a_row_has_what_its_round_has(director, followed):
    assert followed().is_empty()
    director.next_round("ann")
    events = [{"time": time, "name": "jump"} for time in range(500)]
    play(director, "ann", context="bonus", measures={"coins": 7, "other": 1}, margin=0.25, events=events)
    for outcome in ("timeout", "quit"):
        paced = {"times": [0, 1], "stress": [0, 1], "target": [0, 0], "knobs": {"speed": [2, 5.125]}}
        paced |= {"phases": ["steady", "steady"], "corrected": {"speed": 5.125}}
        play(director, "ann", outcome=outcome, origin="bot", pacing=paced)
    rows, rounds, game = followed(), director.rounds("ann"), director.description
    assert rows.select("number", "context", "outcome", "origin", "margin", "measure coins").rows() == [
        (2, "bonus", "won", "person", 0.25, 7),
        (3, "", "timeout", "bot", None, None),
        (4, "", "quit", "bot", None, None),
    ]
    for name, knob in game.knobs.items():
        assert rows[f"knob {name}"].to_list() == [knob.number(one.played_knobs[name]) for one in rounds]
    assert (rows["knob speed"] == 5.125).to_list() == [False, True, False]
    assert rows["aim"].to_list() == [20, 0.5, 0.5]
    assert abs(rows["played_at"][0] - datetime.now(UTC)) < timedelta(minutes=10)


def test_every_choice_is_its_place_and_imports_have_no_date(director, followed, file, database):
    play(director, "ann")
    followed()
    attempts = pl.DataFrame(
        {"player": "bo", "outcome": "won", "coins": 1, "ground": ['é"x', "3", "1.5", "2"]}
    )
    import_attempts(file, attempts, data=database)
    assert followed()[1:].select("knob ground", "played_at").rows() == [
        (place, None) for place in (3, 2, 1, 0)
    ]


def test_replaced_imports_are_read_again(followed, file, database):
    attempts = pl.DataFrame({"player": "bo", "coins": 1, "outcome": ["won", "died"]})
    for meaning in ("quit", "caught"):
        import_attempts(file, attempts, data=database, outcomes={"died": meaning}, replace=True)
        assert followed()["outcome"].to_list() == ["won", meaning]


def test_an_erased_player_goes_though_others_take_their_turns(director, followed):
    play(director, "ann", "bo", "cy", "di")
    for player, left in (("cy", ["ann", "bo", "di"]), ("di", ["ann", "bo", "ed", "flo"])):
        followed()
        erasures = followed.table.erasures
        director.erase(player)
        if player == "di":
            play(director, "ed", "flo")
        assert followed()["player"].to_list() == left
        assert followed.table.erasures > erasures


def test_a_party_keeps_one_lead(director, followed):
    play(director, ["ann", "bo", "cy"], "di")
    assert followed()["party", "is_lead"].rows() == [(3, True), (3, False), (3, False), (1, True)]
    director.erase("ann")
    assert followed().filter("is_lead")["player"].to_list() == ["bo", "di"]


def test_readings_come_and_go(director, followed):
    play(director, "ann", series=FROWN)
    late = play(director, "ann")
    play(director, "bo")
    assert followed()["valence"].is_not_null().to_list() == [True, False, False]
    director.readings.amend(late, director.rounds("ann")[0].result.readings)
    assert followed()["valence"].count() == 2
    director.readings.erase("ann")
    assert followed()["valence"].count() == 0


def test_a_late_rating_is_no_erasure_and_is_seen_though_overtaken(director, followed, monkeypatch):
    play(director, "ann", "bo")
    for player, number, ratings in (("ann", 9, [1, None]), ("bo", 5, [1, 1])):
        followed()
        with monkeypatch.context() as patched:
            patched.setattr(history, "_start_of", lambda _, number=number: f"{number:012}")
            director.rate(player, 1)
        assert (followed()["rating"].to_list(), followed.table.erasures) == (ratings, 0)


def test_few_revisions_are_kept_and_a_reader_who_missed_some_starts_again(director, followed, monkeypatch):
    def stored():
        with director.store.population("cave", "") as population:
            return len(population._connection.execute(revisions.select()).all())

    for name, value in {"KEPT": 6, "PRUNED": 2, "SHUFFLED": 1}.items():
        monkeypatch.setattr(history, name, value)
    play(director, "ann", "bo")
    for _ in range(3):
        director.rate("ann", 1)
    assert stored() == 1
    for tenths in range(10):
        director.rate("ann", tenths / 10)
        followed()
    assert followed.table.erasures == 0
    director.rate("bo", 1)
    for tenths in range(10):
        director.rate("ann", tenths / 10)
    assert (followed()["rating"].to_list(), stored()) == ([0.9, 1], 7)


@pytest.mark.parametrize("late", [following.LATE, 2])
def test_a_result_that_was_overtaken_is_found(director, followed, monkeypatch, late):
    monkeypatch.setattr(following, "NARROW", 2)
    monkeypatch.setattr(following, "LATE", late)
    monkeypatch.setattr(following, "RECOUNT", 0 if late == 2 else 1e9)
    slow = director.next_round("slow")
    play(director, *"abcdefgh")
    followed()
    with director.store.records(Key("cave", "", "slow")) as records:
        result = director.rounds("a")[0].result
        records.finish(records.find(slow.id).model_copy(update={"result": result}), turn=2)
    assert followed.table.update() == 1
    assert sorted(followed.table.rows["player"][1:3]) == ["b", "slow"]
    assert len(followed.table.rows) == 9


def test_a_round_is_read_once(director, monkeypatch):
    play(director, *"abcde")
    read, between, game = [], History.between, director.description
    monkeypatch.setattr(
        History, "between", lambda *given: read.extend((rows := between(*given))["turn"]) or rows
    )
    monkeypatch.setattr(following, "BATCH", 2)
    table = RoundsTable(director.store, game)
    assert [table.update(patience=0) for _ in range(3)] == [0.2, 0.6, 1]
    play(director, "f")
    table.update()
    assert read == [1, 2, 3, 4, 5, 6]


def test_a_knob_that_is_new_or_of_another_kind_is_unknown(director):
    play(director, "ann")
    speed, ground = director.description.knobs.values()
    knobs = {"speed": ground.model_copy(update={"choices": ["a", "b"]}), "^.*$": speed}
    rows = rounds_table(director.store, director.description.model_copy(update={"knobs": knobs}))
    assert rows["knob speed", "knob ^.*$"].rows() == [(None, None)]


def test_sqlite_finds_a_turn_without_passing_the_others(file, tmp_path):
    import_attempts(
        file, pl.DataFrame({"player": "bo", "outcome": "won", "coins": range(2_000)}), data=tmp_path
    )
    with closing(Store(tmp_path)) as store, store.population("cave", "") as population:
        steps, stored = [], population.history
        driver_of(population._connection).set_progress_handler(lambda: steps.append(1), 1)
        found = len(stored.at([1_998, 1_999])), len(stored.between(1_998, 1_999)), stored.count(1_998, 1_999)
        assert (found, stored.trace(1_999, "bo")) == ((2, 2, 2), None)
    assert len(steps) < 1_000
