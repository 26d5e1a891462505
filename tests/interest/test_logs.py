import math

import polars as pl
import pytest

import sparring
from sparring import SparringError

HEADER = "round,time,actor,role,x,y,outcome\n"

# The ghost visits cells 1, 1, 2 and 3 at times 1 to 4; its place at the start is no visit.
WALK = (
    HEADER
    + "".join(f"r,{time},g,opponent,{x},0,\n" for time, x in enumerate([0, 1, 1, 2, 3]))
    + "r,4,p,player,9,0,caught\n"
)
WALK_SPATIAL = (1.5 * math.log(2) / math.log(4)) ** 4


@pytest.fixture
def scored(tmp_path):
    def score(text, **settings):
        (tmp_path / "log.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return sparring.score_logs(tmp_path / "log.csv", **settings)

    return score


def test_visits_are_counted_once_a_tick(scored):
    (result,) = scored(WALK, cell=1, tick=1)
    assert (result.variant, result.rounds, result.catch_rate) == ("all", 1, 1)
    assert result.spatial_diversity == pytest.approx(WALK_SPATIAL)
    assert scored(WALK, cell=1, tick=2)[0].spatial_diversity == pytest.approx(1)  # cells 1 and 3
    assert scored(WALK, cell=1, tick=1, t_max=2)[0].spatial_diversity == 0  # cell 1 twice
    assert scored(WALK, cell=2, tick=1)[0].spatial_diversity == pytest.approx(1 / 16)  # cells 0, 0, 1, 1


def test_the_logging_rate_the_units_and_the_start_time_make_no_difference(scored):
    rows = [
        f"r,{7.3 + tenth / 100},g,opponent,{[0, 1, 1, 2, 3][tenth // 10] * 0.1},0,\n" for tenth in range(41)
    ]
    assert scored(HEADER + "".join(rows), cell=0.1, tick=0.1)[0].spatial_diversity == pytest.approx(
        WALK_SPATIAL
    )


def test_an_opponent_counts_only_from_its_first_row_to_its_last(scored):
    late = WALK + "r,2,h,opponent,7,0,\nr,3,h,opponent,8,0,\nr,3,friend,ally,5,0,\n"
    entropy = math.log(6) - 2 * math.log(2) / 6
    assert scored(late, cell=1, tick=1)[0].spatial_diversity == pytest.approx((entropy / math.log(6)) ** 4)


def test_without_opponents_spatial_diversity_does_not_apply(scored):
    (result,) = scored(
        HEADER + "a,0,p,player,0,0,\na,10,p,player,1,0,\nb,0,p,player,0,0,\nb,20,p,player,0,0,\n"
    )
    assert (result.spatial_diversity, result.catch_rate, result.challenge) == (None, None, 0.5)


def test_a_round_is_named_by_round_player_and_variant(scored):
    lines = [
        f"{who},{line}" for who in ("ann,old", "bob,old", "ann,new") for line in WALK.splitlines(True)[1:]
    ]
    results = scored("player,variant," + HEADER + "".join(lines))
    assert [(result.variant, result.rounds) for result in results] == [("new", 1), ("old", 2)]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + WALK.replace("\n", "\r\n"),
        WALK.replace(HEADER, HEADER.upper()).replace(",", " , ").replace("opponent", "Opponent"),
        WALK.replace("\nr,2", "\n\n,,,,,,\nr,2") + "\n",
        HEADER + "".join(reversed(WALK.splitlines(True)[1:])),
        WALK + "r,2,g,opponent,1,0,\n",
        WALK.replace(",", ";"),
        WALK.replace(",", "\t").replace("\n", "\r"),
    ],
)
def test_an_untidy_file_scores_as_a_clean_one(scored, saved):
    assert scored(saved) == scored(WALK)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        (WALK.replace("role", "kind"), "no column called role"),
        (WALK.replace("outcome", "x"), "two columns are called x"),
        (
            WALK.replace("r,3,g,opponent,2", "\nr,3,g,opponent,2.touko"),
            r"line 6, column x: .* found '2.touko'",
        ),
        (WALK.replace("r,3,", "r,nan,"), "line 5, column time"),
        (WALK.replace("r,3,g", "r,3,"), "line 5, column actor: .* an empty cell"),
        (WALK.replace("player", "hero"), "line 7, column role: expected one of player, opponent, ally"),
        (WALK + "r,1,g,opponent,5,0,\n", "line 8: round 'r' has one actor in two places .* line 3"),
        (WALK + "r,0,p,player,9,0,won\n", "two outcomes"),
        (WALK + "r,9,g,opponent,1,5,0,\n", "line 8: this row has more cells"),
    ],
)
def test_a_bad_log_is_refused_with_its_place(scored, text, message):
    with pytest.raises(SparringError, match=rf"log\.csv.*{message}"):
        scored(text)


@pytest.mark.parametrize(
    "settings", [{"tick": 0}, {"cell": -1}, {"t_max": 0}, {"t_min": 9, "t_max": 5}, {"cell": math.nan}]
)
def test_bad_settings_are_refused_by_name(scored, settings):
    with pytest.raises(SparringError, match=next(iter(settings))):
        scored(WALK, **settings)


@pytest.mark.parametrize(
    ("rules", "opponents"), [("2007", "followers"), ("arcade", "random"), ("berkeley", "random")]
)
def test_a_simulation_and_its_log_score_the_same(tmp_path, rules, opponents):
    game = sparring.load_game("pacman", rules=rules)
    simulated = sparring.simulate(game, opponents, "advanced", 60, out=tmp_path / "log.csv").model_dump()
    (logged,) = (score.model_dump() for score in sparring.score_logs(tmp_path / "log.csv"))
    assert logged.pop("scale") == simulated["scale"]
    assert logged.pop("intervals").keys() == simulated["intervals"].keys()
    shared = logged.keys() & simulated.keys()
    assert [logged[name] for name in shared] == pytest.approx([simulated[name] for name in shared], abs=1e-9)


def test_flags_beat_columns_and_columns_beat_derivation(tmp_path):
    log, bare, other = tmp_path / "log.csv", tmp_path / "bare.csv", tmp_path / "other.csv"
    sparring.simulate("pacman", "followers", "advanced", 20, out=log)
    pl.read_csv(log).drop("cell", "tick", "t_min", "t_max").write_csv(bare)
    assert sparring.score_logs(log, t_max=200)[0].scale.t_max == 200
    derived = sparring.score_logs(bare)[0].scale
    assert (derived.cell, derived.tick) == (1, 2)
    assert 3 * derived.tick <= derived.t_min <= derived.t_max / 2

    sparring.simulate(sparring.load_game("pacman", rules="arcade"), "random", "advanced", 2, out=other)
    with pytest.raises(SparringError, match="disagree on tick"):
        sparring.score_logs(log, other)
