"""Tables whose columns or rows are not quite what their names suggest. The files in cases/ are made up."""

from pathlib import Path

import polars as pl
import pytest
from telemetry import recorded

import sparring
from sparring import SparringError
from sparring.tables import delimited, memory
from sparring.tables.log import assembling, read_logs

CASES = Path(__file__).parent / "cases"
LOG = recorded(0, 10, rounds=4).with_columns(pl.col("time", "x", "y").round(2))
ROUNDS = pl.DataFrame({"duration": [30, 12, 33, 55, 41, 20], "outcome": ["won", "caught", "won"] * 2})


def figures(log, **options):
    return [(one.rounds, one.catch_rate, one.interest) for one in sparring.score_logs(log, **options)]


def alike(log, **options):
    return [pytest.approx(one) for one in figures(log, **options)]


def test_the_actors_column_may_be_called_player():
    options = {"columns": {"actor": "player", "role": "side"}, "roles": {"us": "player", "them": "opponent"}}
    (score,) = sparring.score_logs(CASES / "actor-column-named-player.csv", **options)
    assert (score.rounds, score.interest) == (3, pytest.approx(0.857, abs=0.001))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        *[("actor", "variant"), ("actor", "outcome"), ("role", "player"), ("round", "variant")],
        *[("time", "duration"), ("time", "tick"), ("round", "cell"), ("x", "eaten"), ("y", "z")],
    ],
)
def test_a_column_that_is_said_to_be_one_thing_is_not_also_another(ours, theirs):
    assert figures(LOG.rename({ours: theirs}), columns={ours: theirs}) == alike(LOG)


def test_a_column_may_still_be_part_of_a_name_or_give_both_actor_and_role():
    builds = LOG.with_columns(variant=pl.col("round") % 2, n=pl.col("round") // 2)
    assert figures(builds.drop("round"), columns={"round": "variant+n"}) == alike(builds)
    roles = {"a0": "player", "a*": "opponent"}
    assert figures(LOG.drop("role"), columns={"role": "actor"}, roles=roles) == alike(LOG)


def test_losses_that_have_no_duration_still_count(tmp_path):
    for skips in (False, True):
        log = CASES / "losses-have-no-duration.csv"
        scores = sparring.report_logs(log, out=tmp_path / "report.html", skip_spoiled=skips)
        found = [(one.variant, one.rounds, one.catch_rate, one.interest is None) for one in scores]
        assert found == [("brutal", 20, 1, True), ("easy", 20, 0.25, False), ("hard", 20, 0.75, False)]
        assert all("no_duration" in [flag.name for flag in one.flags] for one in scores)


@pytest.mark.parametrize(
    ("cell", "skipped"), [("", 0), ("NA", 0), ("null", 0), ("#N/A", 0), ("-1", 2), ("DNF", 2), ("-", 2)]
)
def test_an_unknown_duration_costs_its_round_only_that(tmp_path, cell, skipped):
    (log := tmp_path / "log.csv").write_text(ROUNDS.write_csv() + f"{cell},caught\n" * 2)
    (score,) = sparring.score_logs(log, skip_spoiled=bool(skipped))
    assert (score.rounds, score.catch_rate, score.skipped_cells) == (8, 0.5, skipped)
    assert score.interest == pytest.approx(figures(ROUNDS)[0][2])


def test_a_players_catch_rate_in_the_report_counts_those_losses(tmp_path):
    log = pl.read_csv(CASES / "losses-have-no-duration.csv").filter(variant="easy")
    sparring.report_logs(log.with_columns(player=pl.lit("ann")), out=tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text("utf-8").count("<td>25%</td>") == 2


def test_attempts_with_no_durations_have_a_catch_rate(tmp_path):
    options = {"columns": {"outcome": "result"}, "outcomes": {"lost": "caught"}}
    (score,) = sparring.report_logs(
        CASES / "attempts-without-duration.csv", out=tmp_path / "a.html", **options
    )
    assert (score.rounds, score.catch_rate, score.interest) == (18, pytest.approx(1 / 3), None)
    assert any("--column duration=NAME" in flag.message for flag in score.flags)


OTHERS = {
    "nothing": {},
    "a round": {"round": range(6)},
    "a time": {"time": [f"9 March 2026 10:0{n}" for n in range(6)]},
    "a round and a time": {"round": range(6), "time": range(6)},
    "a place": {"x": range(6), "y": range(6)},
    "one axis": {"time": range(6), "x": ["?"] * 6},
    "a pair": {"round": range(6), "time": range(6), "death_x": range(6), "death_y": range(6)},
    "three axes": {"x": range(6), "y": [0] * 6, "z": range(6)},
    "a role": {"role": ["tank", "healer"] * 3, "actor": ["Mario"] * 6},
    "all of a trail's": dict.fromkeys(["round", "time", "actor", "role", "x", "y", "state"], range(6)),
    "all but its round": dict.fromkeys(["time", "actor", "role", "x", "y"], range(6)),
    "a setting's name": {"tick": range(100, 106), "cell": list("ABCDEF")},
    "two of one name": {"Enemy (min)": range(6), "Enemy (max)": range(6), "x": range(6), "X": range(6)},
}


@pytest.mark.parametrize("others", OTHERS)
@pytest.mark.slow
def test_a_row_per_round_whatever_else_it_has(tmp_path, others):
    table, log = ROUNDS.hstack(pl.DataFrame(OTHERS[others])), tmp_path / "log.csv"
    for rows, options, expected in (
        (table, {}, alike(ROUNDS)),
        (table.rename({"duration": "secs"}), {"columns": {"duration": "secs"}}, alike(ROUNDS)),
        (table.drop("duration"), {}, [pytest.approx((6, 1 / 3, None))]),
    ):
        rows.write_csv(log)
        assert figures(log, **options) == expected


def test_a_row_of_totals_is_no_round():
    named = ROUNDS.select(pl.lit("new").alias("variant"), pl.all())
    table = pl.concat([named, pl.DataFrame({"variant": ["Total"], "duration": [191]})], how="diagonal")
    with pytest.raises(SparringError, match="line 7, column variant: expected a round"):
        figures(table)
    assert figures(table, skip_spoiled=True) == alike(ROUNDS)


def test_a_row_for_each_start_and_end_still_gives_durations():
    log = {"round": [1, 1, 2, 2, 3], "time": [0, 30, 40, 52, 60], "outcome": ["won"] * 5}
    assert read_logs([log]).rounds["duration"].to_list() == [30, 12, 0]


def test_a_trail_that_states_its_duration_is_still_a_trail():
    stated = LOG.with_columns(duration=pl.col("time").max().over("round"))
    assert figures(stated) == alike(LOG)
    with pytest.raises(SparringError, match="round=@file"):
        figures(stated.drop("round"))


def test_rows_are_rounds_on_request_though_their_numbers_repeat():
    table = ROUNDS.with_columns(round=pl.Series([1, 2] * 3))
    with pytest.raises(SparringError, match="round=@row"):
        figures(table)
    assert figures(table, columns={"round": "@row"}) == alike(ROUNDS)


def test_a_log_whose_actors_are_all_ignored_is_scored_without_positions():
    (score,) = sparring.score_logs(CASES / "only-pair-ignored.csv", roles={"cursor": "ignore"})
    assert (score.rounds, score.spatial_diversity, score.flags[0].name) == (12, None, "no_positions")
    bare = LOG.select("round", "time")
    for log in (
        LOG,
        LOG.drop("role"),
        LOG.with_columns(z=100 * pl.col("x")),
        LOG.pivot("actor", index=["round", "time"], values=["x", "y"]),
        bare.with_columns(eye_x=pl.lit("1,500"), eye_y=0, eye_z=pl.int_range(pl.len())),
    ):
        assert figures(log, roles={"*": "ignore"}) == alike(bare)


def test_an_event_in_the_same_second_is_counted():
    log = CASES / "event-in-the-same-second.csv"
    (score,) = sparring.score_logs(log)
    assert (score.rounds, score.clashing_rows) == (12, 1)
    assert figures(log) == alike(pl.read_csv(log, infer_schema_length=None).filter(event="move"))


def test_events_and_coarse_clocks_leave_each_moments_first_row():
    near, far = (LOG.gather_every(97).with_columns(pl.col("x") + off) for off in (0.01, 9))
    for events in (near, far, pl.concat([near, far])):
        appended = pl.concat([LOG, events])
        for log in (appended, appended.sort("round", "time", maintain_order=True)):
            assert figures(log) == alike(LOG)
            assert read_logs([log]).clashes == len(events)
    coarse = LOG.with_columns(pl.col("time").floor())
    (firsts,) = figures(coarse.unique(["round", "actor", "time"], keep="first"))
    assert figures(coarse) == [pytest.approx(firsts, abs=0.001)]  # rows that only repeat a place may stay


def test_a_burst_of_events_far_away_can_be_skipped():
    log = pl.concat([LOG, LOG.filter(pl.col("time") < 1, round=0).with_columns(pl.col("x") + 9)])
    with pytest.raises(SparringError, match="If these are events, pass --skip-spoiled"):
        figures(log)
    assert figures(log, skip_spoiled=True) == alike(LOG)


@pytest.mark.parametrize(
    "log",
    [
        LOG.with_columns(pl.col("round") // 2),
        LOG.with_columns(pl.col("actor").replace("a2", "a1")),
        pl.concat([LOG, LOG.filter(pl.col("time") < 0.6, round=0).with_columns(pl.col("x") + 0.01)]),
    ],
    ids=["two rounds", "two actors", "a short round and a long one"],
)
def test_two_of_one_name_are_still_refused(log):
    with pytest.raises(SparringError, match="one actor in two places"):
        figures(log)


def test_ratings_and_choices_under_their_own_names():
    log, names = CASES / "ratings-with-own-names.csv", {"participant": "tester", "condition": "build"}
    with pytest.raises(SparringError, match=r"ratings needs participant, condition, rating.*--column"):
        sparring.analyse_study(log)
    with pytest.raises(SparringError, match="no column called joy"):
        sparring.analyse_study(log, columns=names | {"rating": "joy"})
    with pytest.raises(SparringError, match=r"columns\.fun: must be one of"):
        sparring.analyse_study(log, columns={"fun": "rating"})
    theirs = pl.read_csv(log)
    ours = sparring.analyse_study(
        theirs.rename({"tester": "participant", "build": "condition", "fun": "rating"})
    )
    assert sparring.analyse_study(log, columns=names | {"rating": "fun"}) == ours
    assert ours.ratings[0].differences[0].difference == pytest.approx(-0.9)  # A less B
    for table, columns in (
        (theirs.with_columns(rating=1_500, chosen=0), names | {"rating": "fun"}),
        (theirs.rename({"build": "group"}), names | {"condition": "group", "rating": "fun"}),
        (theirs.rename({"tester": "question"}), names | {"participant": "question", "rating": "fun"}),
    ):
        assert sparring.analyse_study(table, columns=columns) == ours
    choices = {"first": list("ab" * 4), "second": list("ba" * 4), "chosen": list("aaabaaaa")}
    choices |= {"first_score": range(8), "second_score": [3] * 8}
    own = dict(zip(choices, ["Left", "Right", "Liked", "L points", "R points"], strict=True))
    renamed = pl.DataFrame(choices).rename(own)
    assert sparring.analyse_study(renamed, columns=own) == sparring.analyse_study(choices)


def test_a_log_that_waits_on_disk_gets_the_same_report(tmp_path, monkeypatch):
    LOG.sample(fraction=1, shuffle=True, seed=0).write_csv(log := tmp_path / "log.csv")
    expected = alike(log)
    monkeypatch.setattr(memory, "HELD", 0)
    monkeypatch.setattr(delimited, "BATCH_CHARACTERS", 20_000)
    monkeypatch.setattr(assembling, "PART", 500)
    (score,) = sparring.report_logs(log, out=tmp_path / "report.html")
    assert [(score.rounds, score.catch_rate, score.interest)] == expected


def test_too_little_memory_gets_a_message(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 1_000)
    with pytest.raises(SparringError, match="too large for the memory"):
        figures(LOG)
