"""One play, logged in the ways that games and people do it, must get one score."""

import json
from datetime import datetime

import pandas as pd
import polars as pl
import pytest
from telemetry import recorded

import sparring
from sparring import SparringError
from sparring.tables import delimited
from sparring.tables.log import assembling

LOG = recorded(0, 10, rounds=6).with_columns(
    pl.col("time", "x", "y").round(2),
    variant=pl.when(pl.col("round") < 3).then(pl.lit("née")).otherwise(pl.lit("b; c")),
    outcome=pl.when(pl.col("round") % 2 == 0).then(pl.lit("caught")).otherwise(pl.lit("won")),
)
CSV = LOG.write_csv()
WIDE = LOG.pivot("actor", index=["variant", "round", "time", "outcome"], values=["x", "y"])  # x_a0, ...
ROLES = {"A0": "player", "a*": "opponent"}


def figures(*logs, **options):
    scores = sparring.score_logs(*logs, **options)
    return [
        (one.variant, one.rounds, one.catch_rate, pytest.approx(one.interest, abs=1e-6)) for one in scores
    ]


@pytest.fixture(scope="module")
def clean():
    return figures(LOG)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="log.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def stamped(form, start=datetime(2026, 3, 4, 23, 59, 50)):
    """Every round runs past midnight."""
    return LOG.with_columns(
        time=(start + pl.duration(milliseconds=(1_000 * pl.col("time")).round())).dt.to_string(form)
    )


FILES = {
    "tabs": lambda: LOG.write_csv(separator="\t"),
    "decimal commas": lambda: LOG.write_csv(separator=";", decimal_comma=True),
    "quoted decimal commas": lambda: LOG.write_csv(decimal_comma=True),
    "Excel's Unicode text": lambda: LOG.write_csv(separator="\t", line_terminator="\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda: CSV.encode("utf-16-be"),
    "titles": lambda: "sep=,\nRound log, by time\n\n,,,\n" + CSV,
    "units in headers": lambda: CSV.replace("time,", " Time (s),", 1).replace("x,y", "X [m],Y [m]", 1),
    "files run together": lambda: CSV + "\n" + CSV,
    "closing separators": lambda: CSV.replace("\n", ",\n").replace(",\n", "\n", 1),
    "a stray quote": lambda: CSV.replace(",a1,", ',a 5" gun,'),
    "shuffled": lambda: LOG.sample(fraction=1, shuffle=True, seed=0).write_csv(),
    "JSON Lines": lambda: LOG.write_ndjson() + "\n",
    "ISO times": lambda: stamped("%Y-%m-%dT%H:%M:%S%.3fZ").write_csv(),
    "named zone": lambda: stamped("%Y-%m-%d %H:%M:%S%.3f UTC").write_csv(),
    "zoned times": lambda: stamped("%Y-%m-%d %H:%M:%S%.3f+02:00").write_csv(),
    "day first": lambda: stamped("%d/%m/%Y %H:%M:%S%.3f").write_csv(),
    "month first": lambda: stamped("%-m/%-d/%Y %-I:%M:%S%.3f %p").write_csv(),
    "times of day": lambda: stamped("%H:%M:%S%.3f").write_csv(),
    "milliseconds since 1970": lambda: LOG.with_columns(
        pl.col("time") * 1_000 + 1_790_000_000_000
    ).write_csv(),
}


@pytest.mark.parametrize("way", FILES)
def test_a_file_as_people_save_it(saved, clean, way):
    assert figures(saved(FILES[way]())) == clean


@pytest.mark.parametrize("way", ["decimal commas", "shuffled", "JSON Lines", "month first"])
def test_batches_and_parts_make_no_difference(saved, clean, monkeypatch, way):
    monkeypatch.setattr(delimited, "BATCH_CHARACTERS", 40_000)
    monkeypatch.setattr(assembling, "PART", 2_000)
    assert figures(saved(FILES[way]())) == clean


def test_frames_parquet_and_folders(tmp_path, clean):
    timed = LOG.with_columns(
        time=datetime(2026, 1, 1) + pl.duration(milliseconds=(1_000 * pl.col("time")).round())
    )
    (tmp_path / "more").mkdir()
    LOG.filter(pl.col("round") < 2).write_parquet(tmp_path / "[a].parquet")
    LOG.filter(pl.col("round") >= 2).write_ndjson(tmp_path / "more/b.jsonl")
    (tmp_path / "notes.md").write_text("not a log")
    pandas = pd.DataFrame(timed.to_dict(as_series=False)).astype({"role": "category", "round": float})
    assert [figures(one) for one in (tmp_path, timed.lazy(), pandas, pandas.set_index("time"))] == [clean] * 4


def test_wide_tables(saved, clean):
    suffixed = WIDE.rename(lambda name: f"{name[2:].upper()}.{name[0]}" if name[1] == "_" else name)
    for wide in (WIDE, suffixed):
        assert figures(saved(wide.write_csv()), roles=ROLES) == clean
    with pytest.raises(SparringError, match="--role 'a0=opponent'"):
        figures(WIDE)


def test_own_names_nesting_and_a_third_axis_from_the_games_file(saved, clean):
    theirs = LOG.rename(
        {"round": "Level", "time": "T", "actor": "unit", "variant": "build", "outcome": "end"}
    )
    theirs = theirs.with_columns(
        pl.col("end").replace("caught", "DIED"), pos=pl.struct("x", y=pl.col("T") % 1, z="y")
    )
    theirs = theirs.drop("x", "y", "role")
    toml = """name = "game"
    [log]
    roles = { a0 = "player", "a*" = "opponent" }
    outcomes.died = "caught"
    [log.columns]
    round = "level"
    time = "t"
    actor = "unit"
    variant = "build"
    outcome = "end"
    x = "pos.x"
    y = "pos.y"
    z = "pos.z"
    """
    log, game = saved(theirs.write_ndjson(), "log.jsonl"), saved(toml, "game.toml")
    assert figures(log, game=game, plane="xz") == clean
    with pytest.raises(SparringError, match="--plane xz"):
        figures(log, game=game)


def test_files_that_number_their_own_rounds(tmp_path):
    for number, (_, rows) in enumerate(LOG.group_by("round")):
        rows.with_columns(pl.col("time") + number / 100, round=1, variant=None, outcome=None).write_csv(
            tmp_path / f"{number}.csv"
        )
    with pytest.raises(SparringError, match=r"round=@file\+round"):
        figures(tmp_path)
    assert figures(tmp_path, columns={"round": "@file+round"}) == figures(LOG.drop("variant", "outcome"))


def test_one_name_on_two_days_is_not_one_long_round():
    with pytest.raises(SparringError, match="goes on much later in another file"):
        figures(LOG, LOG.with_columns(pl.col("time") + 86_400))


def test_a_wide_tables_other_columns_are_not_actors_and_none_goes_unread(clean):
    wide = WIDE.rename(lambda name: f"{name[2:]}_{name[0]}" if name[1] == "_" else name)
    assert figures(wide.with_columns(a1_vel_x=1, a1_vel_y=0), roles=ROLES) == clean
    with pytest.raises(SparringError, match="a2_x has no y"):
        figures(wide.rename({"a2_y": "a2_u"}), roles=ROLES)
    with pytest.raises(SparringError, match="pair of columns"):
        figures(wide.rename(lambda name: f"{name}_pos" if name[-2] == "_" else name), roles=ROLES)


def test_an_upright_axis_is_noticed_under_other_names():
    with pytest.raises(SparringError, match="--plane"):
        figures(
            LOG.rename({"x": "Pos X", "y": "Pos Z"}).with_columns(PosY=0), columns={"x": "PosX", "y": "PosY"}
        )


def test_rounded_times_and_parked_enemies_leave_a_grids_score_alone():
    exact = recorded(3, 3, rounds=8, pace=1 / 3, hopping=True)
    is_parked = (pl.col("actor") == "a1") & (pl.col("time") == pl.col("time").max().over("round"))
    parked = exact.with_columns(pl.when(~is_parked).then(pl.col("x", "y")).otherwise(-1_000))
    scores = [
        sparring.score_logs(log)[0].interest
        for log in (exact, exact.with_columns(pl.col("time").round(2)), parked)
    ]
    assert scores == pytest.approx([scores[0]] * 3, abs=0.003)


def test_variants_are_compared_on_the_terms_they_share():
    log = recorded(0, 10)
    first, _ = sparring.score_logs(
        log, log.filter(role="player").with_columns(variant=pl.lit("no opponents"))
    )
    assert first.differences[0].difference == pytest.approx(0, abs=1e-9)


def test_a_change_of_lives_starts_a_new_round():
    lives = LOG.filter(pl.col("round") < 3).drop("variant")
    game = lives.with_columns(
        pl.col("time") + 100 * pl.col("round"),
        round=0,
        outcome=pl.lit("won"),
        lives=pl.when(pl.col("role") == "player").then(3 - pl.col("round")),
    )
    expected = figures(
        lives.with_columns(
            outcome=pl.when(pl.col("round") < 2).then(pl.lit("caught")).otherwise(pl.lit("won"))
        )
    )
    assert figures(game.reverse(), split="Lives") == expected
    last_gasp = game.with_columns(
        lives=pl.when(pl.col("time") == pl.col("time").max()).then(0).otherwise("lives")
    )
    assert figures(last_gasp, split="lives") == expected


def test_an_opponent_is_not_counted_while_it_is_dead():
    is_away = (pl.col("actor") == "a1") & pl.col("time").is_between(2, 9)
    twice = LOG.filter(~is_away).with_columns(
        actor=pl.when(pl.col("time") > 9, actor="a1").then(pl.lit("new")).otherwise("actor")
    )
    blank, dead = (
        LOG.with_columns(pl.when(~is_away).then(pl.col("x", "y"))),
        LOG.with_columns(state=pl.when(is_away).then(pl.lit("Dead"))),
    )
    spatial = [
        sparring.score_logs(log.drop("variant"), cell=1, tick=0.25)[0].spatial_diversity
        for log in (twice, blank, dead, LOG.filter(~is_away))
    ]
    assert spatial[1:3] == pytest.approx([spatial[0]] * 2, abs=0.003)
    assert spatial[3] == pytest.approx(spatial[0], abs=0.01)  # silence near where it was counts as waiting


def test_durations_alone_are_scored_on_two_terms_and_say_so(saved):
    (score,) = sparring.score_logs(saved("Duration;Outcome\n0:10;caught\n0:20;won\n1:00;won\n"), t_min=10)
    spread = pl.Series([10, 20, 60]).std(ddof=0) / 25
    assert (score.interest, score.catch_rate) == pytest.approx(((0.5**0.5 + 2 * spread) / 3, 1 / 3))
    assert (score.spatial_diversity, score.scale.cell, score.flags[0].name) == (None, None, "no_positions")
    assert (
        sparring.score_logs(LOG.select("round", "time"))[0].challenge
        == sparring.score_logs(LOG.drop("variant"))[0].challenge
    )


def test_spoiled_cells_are_all_named_or_skipped_and_counted(saved):
    lines = ["A title", *CSV.splitlines()]
    for number, column, text in ((9, 4, "2.touko"), (700, 1, "#VALUE!"), (701, 7, "lost")):
        cells = lines[number - 1].split(",")
        lines[number - 1] = ",".join([*cells[:column], text, *cells[column + 1 :]])
    log = saved("\n".join(lines))
    with pytest.raises(
        SparringError, match=r"(?s)line 9, column x.*line 700, column time.*line 701, column outcome"
    ):
        figures(log)
    scores = sparring.score_logs(log, skip_spoiled=True)
    assert [(one.skipped_cells, one.interest) for one in scores] == [
        (3, pytest.approx(one.interest, abs=1e-3)) for one in sparring.score_logs(LOG)
    ]


def test_what_is_ambiguous_is_asked_about(saved):
    log = saved("duration;outcome\n1,500;won\n2,250;won\n900;caught\n")
    with pytest.raises(SparringError, match="'1,500' could have a decimal mark or a thousands mark"):
        figures(log)
    assert [sparring.score_logs(log, decimal=mark)[0].scale.t_max for mark in ".,"] == [2_250, 900]
    with pytest.raises(SparringError, match="--encoding"):
        figures(log := saved(CSV.encode("cp1252")))
    assert figures(log, encoding="cp1252")[1][0] == "née"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LOG.rename({"x": "pos_x", "y": "pos_y"}).write_csv(), "--column x=NAME"),
        (
            LOG.with_columns(player=pl.when(role="player").then(pl.lit("ann"))).write_csv(),
            "player on some rows",
        ),
        (LOG.write_ndjson() + '{"round": ', f"line {len(LOG) + 1}: JSON Lines"),
        (json.dumps(LOG.head().to_dicts()), "JSON array"),
        (b"PK\3\4 a workbook", "save it as CSV"),
        (b"PAR1 cut short", "cannot read this"),
        ("round,duration\n1,5\n1,9\n", "line 3: round '1' has two durations"),
        ("round,time\n1,5\n2,9\n", "--column duration=NAME"),
        ("duration\n-5\n", "a duration from 0 up"),
        ("\n \n", "is empty"),
    ],
    ids=lambda value: "" if len(value) > 30 else str(value),
)
def test_other_faults_name_their_cause(saved, content, message):
    with pytest.raises(SparringError, match=message):
        figures(saved(content))


@pytest.mark.parametrize("hopping", [False, True])
def test_the_rate_and_the_units_make_no_difference(hopping):
    logs = [
        recorded(9, rate, rounds=12, units=units, hopping=hopping)
        for rate, units in ((60, 1), (10, 1), (60, 100))
    ]
    uneven = logs[0].filter((pl.col("time").hash(0) % 4 == 0) | (pl.col("time") == 0))
    scores = [sparring.score_logs(log)[0] for log in (*logs, *[uneven] * (not hopping))]
    assert [(one.interest, one.flags) for one in scores] == [
        (pytest.approx(scores[0].interest, abs=0.01), [])
    ] * len(scores)


def test_a_log_too_coarse_for_its_opponents_is_flagged():
    assert [
        [flag.name for flag in sparring.score_logs(recorded(0, 1, hopping=hopping))[0].flags]
        for hopping in (0, 1)
    ] == [["coarse"]] * 2


def test_motionless_opponents_have_no_spatial_diversity():
    still = pl.DataFrame({"x": [1.5, 3, 7, 20.25]}).join(pl.DataFrame({"time": range(21)}), how="cross")
    (score,) = sparring.score_logs(still.with_columns(round=1, actor="x", role=pl.lit("opponent"), y=0))
    assert (score.scale.tick, 0 < score.spatial_diversity < 0.05) == (1, True)


def test_a_score_that_rests_on_instant_deaths_is_flagged():
    fair, cheap = (pl.DataFrame({"duration": [first, 90, 100, 95] * 10}) for first in (60, 0.5))
    assert [[flag.name for flag in sparring.score_logs(log)[0].flags][:-1] for log in (fair, cheap)] == [
        [],
        ["instant_deaths"],
    ]


def test_quits_missing_outcomes_and_shared_names_are_flagged():
    def flags(log):
        return {flag.name for flag in sparring.score_logs(log)[0].flags} - {"no_positions", "few_rounds"}

    assert flags({"duration": [40, 42, 44, 12] * 5, "outcome": ["won"] * 20}) == set()
    assert flags({"duration": [40, 42, 44, 12] * 5, "outcome": ["won", "won", None, "quit"] * 5}) == {
        "quits",
        "no_outcome",
    }
    times = [*range(10), *range(90_000, 90_010)]
    assert "silences" in flags(
        {
            "round": [1] * 20,
            "time": times,
            "actor": ["opponent"] * 20,
            "role": ["opponent"] * 20,
            "x": [*range(20)],
            "y": [0] * 20,
        }
    )
