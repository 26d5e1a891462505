"""A few rounds must not own a score, and honest ones must not be taken for them."""

import numpy as np
import polars as pl
import pytest
from telemetry import DURATIONS, recorded, strays

import sparring
from sparring.core.description import Scale, Settings
from sparring.core.round import CAUGHT, UNKNOWN
from sparring.core.simulator import Coverage
from sparring.interest import Sample
from sparring.interest.derive import usual_range
from sparring.interest.screening import COUNTED, screen

DICE = np.random.default_rng(0)
VARIED, DULL = DICE.integers(20, 121, 200), DICE.integers(65, 76, 200)
TRACED = recorded(0, 5, rounds=20)
EPOCH = 1.7e9


def rounds(durations, outcome="caught", variant="dull"):
    log = pl.DataFrame({"duration": np.array(durations, float)})
    return log.with_columns(outcome=pl.lit(outcome, pl.String), variant=pl.lit(variant))


def figures(scores):
    return [one.model_dump(include={"interest", "low", "high", "scale", "differences"}) for one in scores]


@pytest.mark.parametrize("settings", [{}, {"t_min": 10, "t_max": 150}])
@pytest.mark.parametrize("variant", ["dull", "varied"])
@pytest.mark.parametrize(
    ("durations", "outcome", "field"),
    [
        ([3_600], "quit", "quit_rounds"),
        (range(5, 200, 20), "quit", "quit_rounds"),
        ([3_600], "caught", "idle_rounds"),
        (range(1_500, 6_500, 500), "timeout", "idle_rounds"),
        ([EPOCH], None, "idle_rounds"),
        (range(0, 70, 7), None, "aborted_rounds"),
    ],
)
@pytest.mark.slow
def test_stray_rounds_change_nothing_and_are_counted(durations, outcome, field, variant, settings):
    clean = pl.concat([rounds(VARIED, variant="varied"), rounds(DULL)])
    scores = sparring.score_logs(pl.concat([clean, rounds(durations, outcome, variant)]), **settings)
    assert figures(scores) == figures(sparring.score_logs(clean, **settings))
    (spoiled,) = (one for one in scores if one.variant == variant)
    assert (getattr(spoiled, field), spoiled.rounds) == (len(durations), 200 + len(durations))
    assert spoiled.flags[0].message.startswith(f"{len(durations)} of {spoiled.rounds} rounds")
    assert scores[1].differences[0].differs and scores[1].interest > 2 * scores[0].interest


@pytest.mark.parametrize(("outcome", "aborted"), [(None, 2), ("caught", 0)])
def test_two_short_rounds_that_make_the_whole_score_are_named_first(outcome, aborted):
    (score,) = sparring.score_logs(rounds([120] * 30 + [11, 17], outcome))
    assert score.flags[0].message.startswith("2 of 32 rounds")
    assert "make the whole score, which is 0 " in score.flags[0].message
    assert (score.aborted_rounds, score.interest) == (
        aborted,
        pytest.approx(0 if aborted else 0.392, abs=1e-3),
    )


@pytest.mark.parametrize(
    "log",
    [
        rounds([*DULL, *[1.5] * 10]),
        rounds([*DULL, *[1.5] * 50], None),
        pl.concat([rounds(DULL), rounds([300] * 10, "timeout")]),
        pl.concat([rounds(VARIED), rounds([120] * 10, None)]),
    ],
    ids=["quick deaths", "many quick ends", "a few survive", "only catches are named"],
)
def test_honest_rounds_stay(log):
    assert sparring.score_logs(log)[0].set_aside == 0


@pytest.mark.parametrize("name", DURATIONS)
@pytest.mark.parametrize("decimals", [0, 3])
def test_honest_tails_stay(name, decimals):
    dice = np.random.default_rng(0)
    logs = [DURATIONS[name](dice, count).round(decimals) for count in [20, 50, 400] * 40]
    assert np.mean([(screen(one, np.full(len(one), UNKNOWN)) != COUNTED).any() for one in logs]) <= 0.05


def test_idle_rounds_that_overlap_a_long_tail_are_still_found():
    honest = 10 * np.linspace(1 / 800, 1, 400) ** (-1 / 1.5)
    reasons = screen(np.append(honest, np.linspace(900, 7_200, 20)), np.full(420, CAUGHT))
    assert ((reasons[1:400] == COUNTED).all(), (reasons[400:] == COUNTED).any()) == (True, False)


def test_derived_settings_withstand_outliers():
    assert usual_range(np.append(DULL, [3_600] * 15), Settings(), fallback=1) == (0, 75)
    tail = 10 * np.linspace(1 / 400, 1, 200) ** (-1 / 1.5)
    (score,) = sparring.score_logs(rounds(tail))
    assert (score.set_aside, 130 < score.scale.t_max < 150) == (0, True)


@pytest.mark.parametrize(
    ("start", "wild"), [(EPOCH, 0), (EPOCH, 2 * EPOCH), (500, 0), (0, EPOCH), (0, -EPOCH)]
)
@pytest.mark.parametrize("spoiled", [[7], range(20)], ids=["one round", "every round"])
@pytest.mark.slow
def test_a_wild_time_costs_only_its_row(start, wild, spoiled):
    log = TRACED.with_columns(pl.col("time") + start * (1 + pl.col("round") / 1_000))
    is_wild = pl.col("round").is_in(spoiled) & (pl.int_range(pl.len()).over("round") == 9)
    (score,) = sparring.score_logs(log.with_columns(time=pl.when(is_wild).then(wild).otherwise("time")))
    assert figures([score]) == figures(sparring.score_logs(log.filter(~is_wild)))
    assert (score.wild_times, score.set_aside) == (len(spoiled), 0)


def test_a_start_and_a_few_late_events_are_no_wild_time():
    log = pl.DataFrame({"round": np.repeat(range(12), 4), "time": [0, 60_000, 60_010, 60_020] * 12})
    (score,) = sparring.score_logs(log)
    assert (score.wild_times, score.scale.t_max) == (0, 60_020)


def test_a_round_in_which_the_player_never_moves_is_idle():
    longest = TRACED.filter(round=TRACED["round"][TRACED["time"].arg_max()])
    away = longest.with_columns(
        pl.when(role="player").then(3.0).otherwise(pl.col(axis)).alias(axis) for axis in "xy"
    )
    scores = sparring.score_logs(pl.concat([TRACED, away.with_columns(pl.col("round") + 100)]))
    assert (figures(scores), scores[0].idle_rounds) == (figures(sparring.score_logs(TRACED)), 1)


def test_a_term_needs_enough_rounds_that_have_it():
    ends = pl.DataFrame(
        {"round": np.repeat(np.arange(100, 300), 2), "time": np.outer(VARIED, [0.0, 0.5]).ravel()}
    )
    untraced = ends.with_columns(pl.col("round").cast(pl.Int32), actor=pl.lit("a0"), role=pl.lit("player"))
    one, many = (
        sparring.score_logs(pl.concat([traced, untraced], how="diagonal_relaxed"), t_min=0)[0]
        for traced in (TRACED.filter(round=0), TRACED)
    )
    assert (one.spatial_diversity, one.flags[0].name) == (None, "few_traces")
    assert many.spatial_diversity == pytest.approx(sparring.score_logs(TRACED, t_min=0)[0].spatial_diversity)

    coverage = Coverage(*np.where(np.arange(200) == 0, [[0], [9], [1]], np.nan))
    stored, scale = (
        Sample(VARIED, np.full(200, CAUGHT), coverage, VARIED),
        Scale(cell=1, tick=1, t_min=0, t_max=120),
    )
    assert np.isnan(stored.counted(scale).terms(scale, sparring.Formula()).spatial_diversity)


def test_a_variant_whose_rounds_were_all_quit_has_no_score(tmp_path):
    for log in (rounds(DULL, "quit"), pl.concat([rounds(DULL, "quit"), rounds(VARIED, variant="varied")])):
        score, *_ = sparring.report_logs(log, out=tmp_path / "report.html")
        assert (score.interest, score.quit_rounds, score.differences) == (None, 200, [])


@pytest.mark.slow
def test_labelled_and_wild_strays_move_no_verdict_on_long_tails():
    (moved,) = strays(8, ["Pareto"], [400], tell=lambda *_: None).values()
    assert (moved["quit"], moved["wild time"], moved["aborted"], moved["idle"] < 0.1) == (0, 0, 0, True)
