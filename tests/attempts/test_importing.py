from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from functools import reduce
from pathlib import Path

import polars as pl
import pytest
import sqlalchemy as sa

from sparring import Director, SparringError, export_ladder, import_attempts
from sparring.adapt.methods.live import Live
from sparring.attempts import importing
from sparring.report import groups, overviews

from fixtures.attempts import simulated

TWINS = "player,outcome,speed,note\nann,won,1.5,a b\nann,won,1.5,a b\nbob,caught,1,\nann,caught,2,\n"


def test_a_repeat_counts_once_and_identical_rows_twice(game, table, stored, database):
    def counts(text, name):
        done = import_attempts(game, table(text, name), data=database)
        return done.added, done.repeated

    assert counts(TWINS, "first.csv") == (4, 0)
    saved = (
        '\ufeffSpeed;Player;Note;Outcome\r\n1,50;ann;"a b";WON\r\n1,5;ann;a b ;won\r\n1,0;bob;NA;caught\r\n'
    )
    assert counts(saved, "saved again.csv") == (0, 3)
    assert counts(TWINS + "ann,won,1.5,a b\nann,won,1.5,another day\n", "grown.csv") == (2, 4)
    outcomes = [one.result.outcome for one in stored("ann", database)]
    assert outcomes == ["won", "won", "caught", "won", "won"]


def test_dates_tell_tables_apart_however_a_spreadsheet_writes_them(game, table):
    def added(moment):
        return import_attempts(game, table(f"player,outcome,played\nann,won,{moment}")).added

    alike = ["2026-03-14T21:32:10Z", "14/03/2026 21:32", "3/14/26 9:32 PM", "14.03.2026 21:32:10"]
    assert [added(one) for one in alike] == [1, 0, 0, 0]
    assert [added(one) for one in ("2026-03-14 21:33", "2026-03-15 21:32", "2026-03-14")] == [1, 1, 1]


def test_ids_never_change(game, table, stored):
    import_attempts(game, table("player,outcome,small,large\n" + "ann,won,1e-7,1700000000123\n" * 2))
    assert [one.setup.id for one in stored("ann")] == [f"import-92883e62c5d0241a-{count}" for count in (0, 1)]


def test_imported_rounds_follow_those_played_and_are_like_any_other(game, table, database):
    with closing(Director.open(game, data=database)) as director:
        director.report(director.next_round("ann"), duration=5, outcome="timeout")
        unfinished = director.next_round("ann")
        import_attempts(game, table(TWINS), data=database)
        director.report(unfinished, duration=5, outcome="quit")
        setup = director.next_round("ann")
        assert (setup.number, setup.snapshot) == (6, 5)
        assert [one.setup.number for one in director.rounds("ann")] == [1, 2, 3, 4, 5]
        store, described = director.store, director.description
        listed = overviews.of_players(store, described, 0)["players"]
        assert [(one["player"], one["rounds"]) for one in listed] == [("ann", 5), ("bob", 1)]
        assert overviews.of_game(store, described)["rounds"] == 6
        assert overviews.of_player(store, described, "bob")["trend"][0]["outcome"] == "caught"
        assert groups.of_groups(store, described)["adapted"] == 0
        assert director.dump("bob")["rounds"][0]["result"]["outcome"] == "caught"
        assert director.erase("bob") == 1
        assert overviews.of_game(store, described)["players"] == 1


def test_an_interrupted_import_leaves_nothing(game, stored, database, monkeypatch):
    def interrupt(share):
        if share > 0.7:
            raise KeyboardInterrupt

    monkeypatch.setattr(importing, "BATCH", 10)
    with pytest.raises(KeyboardInterrupt):
        import_attempts(game, simulated(10, 10), data=database, progress=interrupt)
    assert stored("p0", database) == []
    assert import_attempts(game, simulated(10, 10), data=database).added == 100


def test_a_full_disk_leaves_nothing(game, stored, monkeypatch):
    def limit(connection, _):
        connection.execute("PRAGMA max_page_count=100")

    monkeypatch.setattr(importing, "BATCH", 100)
    sa.event.listen(sa.Pool, "connect", limit)
    try:
        with pytest.raises(SparringError, match="disk is full"):
            import_attempts(game, simulated(100, 30))
    finally:
        sa.event.remove(sa.Pool, "connect", limit)
    assert stored("p0") == []


def test_a_round_that_is_reported_meanwhile_waits_for_the_import(game, table, database):
    with closing(Director.open(game, data=database)) as director, ThreadPoolExecutor() as threads:
        setup, reports = director.next_round("ann"), []

        def report_once(share):
            if share == importing.COMPARED and not reports:
                reports.append(threads.submit(director.report, setup, duration=5, outcome="won"))
                wait(reports, timeout=0.3)

        import_attempts(game, table(TWINS), data=database, progress=report_once)
        reports[0].result()
        with director.players.reading("ann") as records:
            assert [one.setup.number for one in records.as_reported(None)] == [2, 3, 4, 1]
        assert director.next_round("ann").snapshot == 4


def test_a_newcomer_and_the_ladder_start_from_what_was_imported(game, tmp_path):
    with closing(Director.open(game)) as director:
        before = director.next_round("new").knobs["enemies"]
        import_attempts(game, simulated(40, 20))
        assert before == 6 and 11 <= director.next_round("new").knobs["enemies"] <= 16
    assert export_ladder(game, tmp_path / "ladder.json").rounds == 800


def test_rebuilding_from_the_last_rounds_equals_folding_them_all(game):
    import_attempts(game, simulated(1, 130))
    with closing(Director.open(game)) as director:
        method, rounds = Live(director.game), director.rounds("p0")
        director.report(director.next_round("p0"), duration=1, outcome="won")
        with director.players.reading("p0") as records:
            assert records.learned().snapshot == reduce(method.update, records.as_reported(None), {})
    for count in (1, method.rebuilds_from, 130):
        last = rounds[:count][-method.rebuilds_from :]
        assert method.rebuild(last, count) == reduce(method.update, rounds[:count], {})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "learned"),
    [("dodge/dodge", 3), ("runner/runner", 3), ("planners/rescue", 3), ("chase/chase", 0)],
)
def test_any_game_plays_on_after_an_import(source, learned):
    """The chase has no knobs, and the table does not say which opponents were played."""
    source = Path(__file__).parents[2] / "examples" / f"{source}.toml"
    with closing(Director.open(source)) as director:
        measures = dict.fromkeys(director.description.stated_targets, 0.5)
        rows = pl.DataFrame({"player": "ann", "outcome": ["won", "caught", "won"], **measures})
        import_attempts(source, rows)
        start = director.game.start
        for frozen in (False, True):
            director.prefer("ann", frozen=frozen)
            setup = director.next_round("ann")
            assert setup.snapshot == learned
            assert (setup.brains.keys(), setup.knobs.keys()) == (start.brains.keys(), start.knobs.keys())
        assert overviews.of_player(director.store, director.description, "ann")["trend"]
        assert overviews.of_game(director.store, director.description)["rounds"] == 3
        assert director.ladder().rungs
