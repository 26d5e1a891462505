"""The verdict names what was planted, and nothing else."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from verdicts import DAYS, FIRST_DAY, GAME, PLANTED, daily_findings, month

from sparring import Description
from sparring.report.verdict import verdict_of

NOW = FIRST_DAY + timedelta(days=DAYS)
SPEED = {"low": 1.0, "high": 6.0, "harder": "up"}


def game_with(**keys):
    return Description(**{"name": "dungeon", "version": "1", "knobs": {"enemy_speed": SPEED}} | keys)


def rounds(count=600, lost=0.5, players=40, speed=3.0, seed=0, **columns):
    """In which exactly this share is lost."""
    is_lost = np.random.default_rng(seed).permutation(count) < lost * count
    table = pl.DataFrame(
        {
            "player": (np.arange(count) % players).astype(str),
            "number": np.arange(count) // players + 1,
            "outcome": np.where(is_lost, "caught", "won"),
        }
    )
    usual = {
        "context": "",
        "played_at": NOW,
        "aim": None,
        "mode": "adapt",
        "origin": "person",
        "version": "1",
    }
    usual |= {"is_lead": True, "duration": 60.0, "margin": None, "group": "", "knob enemy_speed": speed}
    given = {
        name: pl.Series(one) if isinstance(one, np.ndarray) else pl.lit(one)
        for name, one in (usual | columns).items()
    }
    return table.with_columns(**given).with_columns(
        pl.col("aim", "margin").cast(float), pl.col("duration").alias("measure duration")
    )


def judged(*tables, **keys):
    return verdict_of(pl.concat(tables), game_with(**keys), NOW)


def kinds(verdict):
    return [(one.kind, one.context) for one in verdict.findings]


@pytest.mark.parametrize("fault", PLANTED.items())
@pytest.mark.parametrize("text", [pl.String, pl.Categorical])
def test_a_planted_fault_is_named(fault, text):
    table = month(1, fault[0]).with_columns(pl.col(pl.String).cast(text))
    verdict = verdict_of(table, GAME, NOW)
    assert kinds(verdict)[0] == fault and f"`{fault[1]}`" in verdict.headline and verdict.state == "attention"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_month_of_daily_looks_at_a_sound_game_finds_nothing(seed):
    assert not any(daily_findings(table := month(seed)))
    assert verdict_of(table, GAME, NOW).headline.startswith("On target: 4")


def test_it_says_how_far_off_the_game_is_why_and_what_to_change():
    boss = rounds(1200, 0.9, speed=np.where(np.arange(1200) < 996, 1.0, 2.0), context="boss")
    verdict = judged(rounds(3600, context="cave"), boss)
    assert verdict.headline == (
        "10 points too hard, because of `boss`: 83% of its rounds are already at the lowest `enemy_speed`."
    )
    assert verdict.findings[0].change.startswith("Lower `knobs.enemy_speed.low`")


def test_too_easy_does_not_cancel_too_hard_and_a_contexts_own_bound_is_named():
    easy, hard = rounds(600, 0.1, speed=4.0, context="garden"), rounds(600, 0.9, speed=1.0, context="boss")
    verdict = judged(easy, hard, contexts={"gar*": {"knobs": {"enemy_speed": {"high": 4.0}}}})
    changes = {one.context: one.change for one in verdict.findings}
    assert changes["garden"].startswith("Raise `contexts.gar*.knobs.enemy_speed.high`") and len(changes) == 2


def test_a_fault_in_every_context_is_the_games():
    verdict = judged(*[rounds(600, 0.1, speed=6.0, context=name) for name in "abcde"])
    assert kinds(verdict) == [("out of reach", None)] and verdict.headline.startswith(
        "The game is 40 points too easy"
    )


def test_levels_that_are_each_seldom_played_count_together():
    caves = rounds(600, 0.9, speed=1.0, context=np.array([f"cave {number}" for number in range(600)]))
    verdict = judged(rounds(3000, context="field"), caves, contexts={"cave *": {"catch_rate": 0.5}})
    assert (
        verdict.findings[0].says.startswith("`cave *` is 40 points too hard") and len(verdict.findings) == 1
    )


@pytest.mark.parametrize(
    ("columns", "kind"),
    [
        ({"mode": "watch"}, "not adapting"),
        ({"mode": "ladder"}, "ladder"),
        ({"players": 500}, "start"),
        ({"players": 500, "context": "boss"}, "steep"),
        ({}, "unresponsive"),
    ],
)
def test_other_causes(columns, kind):
    assert [one.kind for one in judged(rounds(600, 0.8, **columns)).findings] == [kind]


def test_a_goal_on_a_measure():
    goal = {"measure": "duration", "target": 45, "harder": "down"}
    short, even = (np.random.default_rng(0).lognormal(np.log(median), 0.5, 900) for median in (20, 45))
    assert "too hard (9" in judged(rounds(900, 1, speed=1.0, duration=short), goal=goal).headline
    assert judged(rounds(900, 1, duration=even), goal=goal).state == "working"
    assert judged(rounds(900, outcome="timeout", duration=short / 9), goal=goal).state == "waiting"


@pytest.mark.parametrize(
    "other", [{"mode": "control"}, {"origin": "bot"}, {"version": "0"}, {"aim": 0.9}, {"is_lead": False}]
)
def test_rounds_that_were_not_aimed_at_todays_goal_raise_no_alarm(other):
    assert judged(rounds(3000, 0.9, **other), rounds(1000)).state == "working"


def test_one_player_who_always_loses_is_no_fault_of_the_game():
    assert not judged(rounds(2000, 1, player="ann", speed=1.0), rounds(1000)).findings


@pytest.mark.parametrize(
    ("columns", "change"),
    [
        ({}, "Widen"),
        ({"mode": "watch"}, "Set `mode"),
        ({"players": 750, "context": (np.arange(750) % 50).astype(str)}, "Sort"),
    ],
)
def test_an_average_that_hides_too_hard_and_too_easy_is_not_called_working(columns, change):
    hard, easy = rounds(750, 0.9, **columns), rounds(750, 0.1, **columns)
    easy = easy.with_columns(pl.col("player") + "!", pl.col("context") + "!" * ("context" in columns))
    [finding] = judged(hard, easy).findings
    assert finding.change.startswith(change) and finding.kind == "uneven"


def test_more_faults_do_not_silence_it():
    levels = [rounds(3000, 0.61 if name in "abc" else 0.43, players=3000, context=name) for name in "abcde"]
    assert [context for _, context in kinds(judged(*levels))] == ["a", "b", "c"]


def test_a_fault_that_was_mended_goes_away():
    before = rounds(2000, 0.68, speed=2.0, context="boss", played_at=NOW - timedelta(days=2))
    table, edited_at = pl.concat([before, rounds(1000, context="boss")]), NOW - timedelta(days=1)
    assert (
        verdict_of(table, game_with(), NOW).findings
        and verdict_of(before, game_with(), NOW, edited_at).findings
    )
    assert verdict_of(table, game_with(), NOW, edited_at).state == "working"
    assert verdict_of(before, game_with(), NOW, edited_at).headline.endswith("so this is from before.")


def test_a_level_that_a_new_build_has_mended_is_judged_by_its_latest_rounds():
    assert not judged(rounds(2000, 0.9, context="boss"), rounds(300, context="boss")).findings


def test_an_edit_hides_no_quits_and_is_named():
    earlier = {"played_at": NOW - timedelta(days=1), "version": "0"}
    table = pl.concat(
        [rounds(1000, context="a", **earlier), rounds(100, outcome="quit", context="b", **earlier), rounds(1)]
    )
    verdict = verdict_of(table, game_with(), NOW, NOW - timedelta(hours=1))
    assert kinds(verdict) == [("quits", "b")] and "since the game's file was last edited" in verdict.headline


def test_an_experiments_group_is_held_to_its_own_target():
    goal, durations = (
        {"measure": "duration", "target": 120, "harder": "down"},
        np.random.default_rng(0).lognormal(np.log(20), 0.5, 900),
    )
    assert judged(rounds(900, 1, duration=durations, aim=20.0, group="short"), goal=goal).state == "working"


def test_a_party_quits_once():
    raid = rounds(20, players=10, outcome="quit", context="raid", is_lead=np.arange(20) % 10 == 0)
    assert not judged(rounds(1000, context="cave"), raid).findings


def test_quits_are_never_hidden():
    few = rounds(15, 0, players=2, outcome=np.array(["quit"] * 12 + ["won"] * 3))
    assert "15 rounds by 2 players, of which 12 were quit" in judged(few).headline
    many = rounds(
        600, outcome=np.random.default_rng(0).choice(["quit", "quit", "quit", "won", "caught"], 600)
    )
    assert kinds(judged(many)) == [("quits", None)]


def test_with_no_rounds_or_no_dates():
    assert judged(rounds().clear()).headline == "Nobody has played yet."
    undated = rounds(1000).with_columns(played_at=pl.lit(None, pl.Datetime("us", "UTC")))
    assert judged(undated).state == "working"
