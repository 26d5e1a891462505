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
from sparring.cli.serve import export
from sparring.report.dashboard import Dashboard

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
        listed = Dashboard(store, described).players()["players"]
        assert [(one["player"], one["rounds"]) for one in listed] == [("ann", 5), ("bob", 1)]
        assert Dashboard(store, described).game()["rounds"] == 6
        assert Dashboard(store, described).player("bob")["trend"][0]["outcome"] == "caught"
        assert Dashboard(store, described).comparison()["adapted"] == 1  # bob has only imported rounds
        assert director.dump("bob")["rounds"][0]["result"]["outcome"] == "caught"
        assert director.erase("bob") == 1
        assert Dashboard(store, described).game()["players"] == 1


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
        assert Dashboard(director.store, director.description).player("ann")["trend"]
        assert Dashboard(director.store, director.description).game()["rounds"] == 3
        assert director.ladder().rungs


OWN = "who,team,outcome,foes,zone\nann,red,won,3,a\nann,red,died,9,b\nbob,red,won,4,a\nann,red,won,5,a\n"
RIGHT = {"columns": {"player": "who", "enemies": "foes", "context": "zone"}, "outcomes": {"died": "caught"}}


@pytest.mark.parametrize(
    ("wrong", "change"),
    [
        ({"columns": {"player": "who"}}, "read 4 .* line 2, the knob enemies was 6 and is now 3"),
        ({"outcomes": {"died": "quit"}}, "read 1 .* line 3, the outcome was quit and is now caught"),
        ({"columns": RIGHT["columns"] | {"context": "team"}}, "the context was red and is now a"),
        ({"columns": RIGHT["columns"] | {"player": "team"}}, "the player was red and is now ann"),
    ],
)
def test_rows_that_are_now_read_differently_are_refused_or_replaced(
    game, table, stored, database, wrong, change
):
    def everybodys():
        return [stored(player, database) for player in ("ann", "bob", "red")]

    import_attempts(game, path := table(OWN), data=database, **RIGHT | wrong)
    before = everybodys()
    with pytest.raises(SparringError, match=f"{change}.*\n.*--replace"):
        import_attempts(game, path, data=database, **RIGHT)
    assert everybodys() == before
    done = import_attempts(game, path, data=database, replace=True, **RIGHT)
    assert (done.added, done.replaced) == (4, 4)
    assert [
        [(one.setup.knobs["enemies"], one.context, one.result.outcome) for one in theirs]
        for theirs in everybodys()
    ] == [[(3, "a", "won"), (9, "b", "caught"), (5, "a", "won")], [(4, "a", "won")], []]
    assert import_attempts(game, path, data=database, **RIGHT).repeated == 4
    with closing(Director.open(game, data=database)) as director:
        assert Dashboard(director.store, director.description).game()["players"] == 2


def test_replacing_keeps_other_rounds_and_the_order(game, table, database):
    def interrupt(share):
        if share == importing.COMPARED:
            raise KeyboardInterrupt

    with closing(Director.open(game, data=database)) as director:

        def played():
            return [(one.setup.number, one.result.outcome) for one in director.rounds("ann")]

        import_attempts(game, path := table(OWN), data=database, **RIGHT)
        import_attempts(game, table("player,outcome\nann,quit", "other.csv"), data=database)
        director.report(director.next_round("ann"), duration=5, outcome="timeout")
        before, fewer = played(), RIGHT | {"outcomes": {"died": "ignore"}}
        with pytest.raises(SparringError, match="line 3, it is now left out"):
            import_attempts(game, path, data=database, **fewer)
        with pytest.raises(KeyboardInterrupt):
            import_attempts(game, path, data=database, replace=True, progress=interrupt, **fewer)
        assert played() == before
        import_attempts(game, path, data=database, replace=True, **fewer)
        assert played() == [(1, "won"), (2, "won"), (4, "quit"), (5, "timeout")]
        assert director.next_round("ann").snapshot == 4


def test_replacing_changes_what_is_learned(command, game, tmp_path):
    simulated(40, 20).rename({"enemies": "foes"}).write_csv(path := tmp_path / "foes.csv")
    command.output("import", game, path)
    with closing(Director.open(game)) as director:
        assert director.ladder().rounds == 800 and director.next_round("new").knobs["enemies"] < 11
        said = command.output("import", game, path, "--column", "enemies=foes", "--replace")
        assert "Imported 800, in place of 800 from earlier imports." in said
        assert director.ladder().rounds == 800 and 11 <= director.next_round("newer").knobs["enemies"] <= 16


def test_rows_that_look_the_same_may_be_two_players_own(game, table):
    for name in ("ann", "bob"):
        assert (
            import_attempts(game, table("outcome\nwon", f"{name}.csv"), columns={"player": "@file"}).added
            == 1
        )
    for name in ("Cy", "cy"):
        assert import_attempts(game, table(f"player,outcome\n{name},won")).added == 1


def test_measures_that_were_saved_again_are_read_the_same(game, table):
    import_attempts(game, table("player,outcome,coins,keys\nann,won,0.30000000000000004,2"))
    assert import_attempts(game, table("Keys,Coins,player,outcome\n2,0.3,ann,won")).repeated == 1


def test_an_export_says_that_its_folder_held_nothing(game, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for cause in ("The folder savse did not exist", "There is nothing to learn from in savse"):
        export(str(game), Path("ladder.json"), data="savse")
        assert f"{cause}, so this ladder has learned nothing" in capsys.readouterr().err
