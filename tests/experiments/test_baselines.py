"""A benchmark's staircase, shipped ladders and calibrations."""

import pytest

import sparring
from sparring.cli.research import _more_seeds, _row, _verdict
from sparring.core.errors import SparringError
from sparring.core.evidence import Mean
from sparring.core.method import Occasion
from sparring.core.repertoire import MeasuredOpponent
from sparring.core.round import Round
from sparring.director.opening import open_game
from sparring.evaluation.benchmark import Standing
from sparring.evaluation.headless_bot import HeadlessBot
from sparring.evaluation.shipped_ladder import ShippedLadder
from sparring.evaluation.staircase import Staircase

SMALL = {"bots": ["skill=0.1"], "rounds": 6, "seeds": 2, "check_rounds": 30}
KNOBS = """name = "steps"
knobs.speed = { low = 0.0, high = 10.0, harder = "up" }
knobs.health = { low = 0, high = 100, harder = "down" }
knobs.weather.choices = ["sun", "rain"]
"""


def knobs_after(tmp_path, goal, endings):
    (file := tmp_path / "steps.toml").write_text(KNOBS + goal)
    game, snapshot = open_game(file), {}
    staircase = Staircase(game, game.description.goal, 0.1)
    for duration, outcome in endings:
        result = sparring.Result(duration=duration, outcome=outcome)
        played = Round(setup=game.start, game="steps", variant="", version="", result=result)
        snapshot = staircase.update(snapshot, played)
    return staircase.propose(snapshot, Occasion(game.description.goal, 0)).knobs


@pytest.mark.parametrize(
    ("outcomes", "speed", "health"),
    [
        (["won", "quit", "won"], 6, 40),
        (["caught"], 3.5, 65),
        (["won", "caught"], 4.5, 55),  # the step down is shrunk by the reversal
        (["won"] * 30 + ["caught"], 9, 10),  # wins at the top do not pile up
    ],
)
def test_the_staircases_steps_balance_at_the_goal(tmp_path, outcomes, speed, health):
    knobs = knobs_after(tmp_path, "goal.catch_rate = 0.25", [(1, one) for one in outcomes])
    assert knobs == {"speed": speed, "health": health, "weather": "sun"}


def test_the_staircase_follows_a_median(tmp_path):
    goal = 'goal = { measure = "duration", target = 45, harder = "down" }'
    assert [knobs_after(tmp_path, goal, [(run, "caught")])["speed"] for run in (20, 90)] == [4, 6]


def test_a_staircase_needs_a_direction():
    with pytest.raises(SparringError, match="needs a knob that says which way is `harder`"):
        sparring.benchmark("pacman", ["staircase"])


def test_a_ladder_and_a_staircase_both_beat_not_adapting(lanes, command):
    file = lanes(keys="goal.catch_rate = 0.2")
    sparring.export_ladder(file, command.folder / "ladder.json")
    fixed, *others = sparring.benchmark(
        file, ["fixed", "staircase"], ladders=[command.folder / "ladder.json"], **SMALL
    )
    assert [one.method for one in others] == ["staircase", str(command.folder / "ladder.json")]
    assert all(one.miss.value < fixed.miss.value - 0.1 for one in others), (fixed, others)
    printed = command.output(
        "benchmark", file, "--ladder", "ladder.json", "--rounds", 0, "--seeds", 2, "--average"
    )
    assert "ladder.json cannot be told from staircase. To show a small gain, try --seeds 60." in printed
    assert "the best of 4 sizes of step" in printed and "learns from these same bots" in printed


def standing_with(low):
    mean = Mean(value=0.02, low=low, high=0.041, p=0.06)
    return Standing(method="ladder.json", miss=mean, gain=mean, interest=mean)


@pytest.mark.parametrize(("low", "shown"), [(-0.001, "-0.001"), (-0.0001, "0.000"), (0.011, "0.011")])
def test_a_gain_has_three_decimals_and_no_negative_zero(low, shown):
    assert _row(standing_with(low))[2] == f"0.020 ({shown} to 0.041)"


@pytest.mark.parametrize(
    ("seeds", "multiple_of", "advice"),
    [
        (5, 1, "To show a small gain, try --seeds 60."),
        (60, 10, "To show a small gain, try --seeds 240."),
        (100, 25, "To show a small gain, try --seeds 250."),
        (240, 10, "Any gain is probably under 0.041."),
    ],
)
def test_a_tie_says_how_many_seeds_would_settle_it(seeds, multiple_of, advice):
    verdict = _verdict(standing_with(low=-0.001), "staircase", _more_seeds(seeds, multiple_of))
    assert verdict == f"ladder.json cannot be told from staircase. {advice}"


def test_progress_tells_the_staircases_tunings_apart(lanes):
    doings = []
    sparring.benchmark(lanes(), ["staircase"], progress=doings.append, **SMALL | {"rounds": 0})
    assert len(set(doings)) == len(doings) == 4 * 2


def test_a_ladder_meets_the_luck_that_the_methods_meet(lanes, tmp_path, monkeypatch):
    met, play = [], HeadlessBot.play

    def watched(bot, setup, seeds):
        met.append(list(seeds))
        return play(bot, setup, seeds)

    monkeypatch.setattr(HeadlessBot, "play", watched)
    sparring.export_ladder(file := lanes(), ladder := tmp_path / "ladder.json", data=tmp_path)
    sparring.benchmark(file, ["fixed"], ladders=[ladder], **SMALL)
    assert len(met) == 2 * 2 * 7 and met[:14] == met[14:]


@pytest.mark.parametrize("key", ['mode = "watch"', "control = 1.0"])
def test_the_file_cannot_stop_the_staircase_from_adapting(lanes, key):
    usual, held = (sparring.benchmark(lanes(keys=keys), ["staircase"], **SMALL) for keys in ("", key))
    assert usual == held


def test_a_ladder_with_a_repertoire_follows_the_seed(lanes, tmp_path):
    file = lanes(keys='repertoire = "cars.json"\nslots.car = { side = "opponent", actions = ["go", "stop"] }')
    tier = [
        MeasuredOpponent(
            personalities={"car": {"go": go / 10, "stop": 1}}, difficulty=0.5, interest=0.5, rounds=1
        )
        for go in range(3)
    ]
    sparring.Repertoire(start=1, tiers=[tier, tier]).save(file.parent / "cars.json")
    sparring.export_ladder(file, tmp_path / "ladder.json", data=tmp_path)
    game = open_game(file).description
    ladder = ShippedLadder(tmp_path / "ladder.json", game, game.goal)
    drawn = [ladder.climb(None, [seed]).personalities["car"]["go"] for seed in range(12)]
    assert drawn == [0, 0.1, 0.2] * 4


def test_an_average_needs_every_round_equally_often(lanes):
    with pytest.raises(SparringError, match="multiple of that, such as 10"):
        sparring.benchmark(lanes(), average=True)


def test_an_average_counts_the_early_rounds_too(lanes):
    file, options = lanes(keys="goal.catch_rate = 0.2"), SMALL | {"seeds": 6}
    [at_the_end], [throughout] = (
        sparring.benchmark(file, ["live"], average=average, **options) for average in (False, True)
    )
    assert throughout.miss.value > at_the_end.miss.value


def test_a_ladder_for_other_knobs_or_another_goal_is_refused(lanes, tmp_path):
    sparring.export_ladder(file := lanes(), ladder := tmp_path / "ladder.json")
    with pytest.raises(SparringError, match="aims at another goal"):
        sparring.benchmark(file, ladders=[ladder], goal=sparring.Goal(catch_rate=0.1))
    with pytest.raises(SparringError, match="Export it again"):
        sparring.benchmark(lanes(keys="knobs.cars = { low = 1, high = 3 }"), ladders=[ladder])


def test_methods_start_from_the_calibration_in_data(lanes, tmp_path):
    file, data = lanes(), tmp_path / "calibration"
    with pytest.raises(SparringError, match="has no calibration of lanes"):
        sparring.benchmark(file, ["live"], data=data)
    assert not data.exists()
    sparring.calibrate(file, 200, data=data)
    stored = (data / "sparring.sqlite").read_bytes()
    plain, calibrated = (
        sparring.benchmark(file, ["fixed", "live"], data=one, **SMALL) for one in (None, data)
    )
    assert plain[0] == calibrated[0] and plain[1].miss != calibrated[1].miss
    assert (data / "sparring.sqlite").read_bytes() == stored


def test_export_says_when_an_edit_has_outdated_the_calibration(lanes, tmp_path):
    sparring.calibrate(file := lanes(), 100, data=tmp_path)
    sparring.export_ladder(file, tmp_path / "ladder.json", data=tmp_path)
    edited = lanes(keys="knobs.cars = { low = 1, high = 3 }")
    with pytest.raises(SparringError, match=r"left as it is\. The game's file has changed"):
        sparring.export_ladder(edited, tmp_path / "ladder.json", data=tmp_path)
