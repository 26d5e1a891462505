import numpy as np
import polars as pl
import pytest

import sparring
from sparring import SparringError
from sparring.core.simulator import Choices
from sparring.players.accuracy import assess
from sparring.players.habits import Habits
from sparring.players.network import Examples, Network

DIRECTIONS = ["up", "down", "left", "right"]
PLAYER = pl.col("role") == "player"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, arcade):
    folder = tmp_path_factory.mktemp("prediction")
    for name, bot, rounds, seed in [
        ("manager", "manager", 8, 0),
        ("wanderer", "wanderer", 8, 0),
        ("new", "conqueror", 3, 1),
    ]:
        sparring.simulate(arcade, "random", bot, rounds, out=folder / f"{name}.csv", seed=seed)
    return folder


@pytest.fixture(scope="module")
def fit(folder):
    return sparring.fit_players(
        folder / "manager.csv", folder / "wanderer.csv", maze="arcade", out=folder / "model.json"
    )


@pytest.fixture
def predict(folder, fit, tmp_path):
    def run(change=lambda log: log, name="new"):
        change(pl.read_csv(folder / f"{name}.csv", infer_schema_length=None)).write_csv(tmp_path / "log.csv")
        report = sparring.predict_moves(
            tmp_path / "log.csv", maze="arcade", model=folder / "model.json", out=tmp_path / "out.csv"
        )
        return report, pl.read_csv(tmp_path / "out.csv")

    return run


@pytest.mark.slow
def test_fit_reports_on_held_out_rounds_and_profiles_each_player(fit):
    assert (fit.rules, fit.rounds, fit.held_out, fit.faults) == ("arcade", 16, 4, {})
    junctions = {one.model: one.at_junctions for one in fit.accuracy}
    assert (
        junctions["random"]
        < junctions["keep going"]
        < min(junctions[name] for name in ("twin", "look-ahead", "full"))
    )
    assert [(one.player, one.style.name) for one in fit.players] == [
        ("manager", "Manager"),
        ("wanderer", "Wanderer"),
    ]
    assert all(one.made != one.best and one.regret > 0 for one in fit.players[0].departures)


@pytest.mark.slow
def test_there_is_a_row_of_probabilities_for_each_move(predict, folder):
    report, rows = predict()
    player = pl.read_csv(folder / "new.csv", infer_schema_length=None).filter(PLAYER)
    dx, dy = ((pl.col(axis).shift(-1) - pl.col(axis)).over("round") for axis in "xy")
    moves = player.with_columns(dx=dx, dy=dy).filter((dx != 0) | (dy != 0), pl.col("state").is_null())
    assert rows.columns == ["player", "variant", "round", "time", *DIRECTIONS]
    assert rows.select("player", "variant", "round", "time").equals(
        moves.select("player", "variant", "round", "time")
    )
    assert rows.select(DIRECTIONS).sum_horizontal().to_numpy() == pytest.approx(1)
    made = moves.select(
        dy=pl.col("dy") < 0,
        down=pl.col("dy") > 0,
        left=pl.col("dx").is_in([-1, 18]),
        right=pl.col("dx").is_in([1, -18]),
    )
    right = rows.select(DIRECTIONS).to_numpy().argmax(axis=1) == made.to_numpy().argmax(axis=1)
    assert right.mean() == pytest.approx(report.accuracy[-1].all_moves)
    assert right.mean() > 0.8


@pytest.mark.slow
def test_a_prediction_does_not_depend_on_the_future(predict):
    def cut_short_and_turn_back(log):
        second = pl.col("round") == "s1r2"
        turned = log.filter(second, pl.col("time") == 69).with_columns(time=pl.lit(71, pl.Int64))
        return pl.concat(
            [log.filter((pl.col("round") == "s1r1") | (second & (pl.col("time") <= 70))), turned]
        )

    whole, cut = predict()[1], predict(cut_short_and_turn_back)[1]
    assert cut.row(-1)[2:4] == ("s1r2", 70)
    assert cut.select(DIRECTIONS).to_numpy() == pytest.approx(
        whole.head(len(cut)).select(DIRECTIONS).to_numpy(), abs=1e-8
    )


@pytest.mark.slow
def test_fitted_rounds_are_never_scored(predict):
    report, rows = predict(name="manager")
    assert (report.fitted, report.accuracy, len(rows) > 0) == (8, [], True)


def moved_to(x, y, when):
    there = PLAYER & (pl.col("round") == "s1r2") & when
    return lambda log: log.with_columns(
        x=pl.when(there).then(x).otherwise("x"), y=pl.when(there).then(y).otherwise("y")
    )


@pytest.mark.slow
def test_a_few_faults_are_counted(predict):
    assert predict(moved_to(0, 0, pl.col("time") == 9))[0].faults["positions in a wall"] == 1
    assert predict(moved_to(9, 1, pl.col("time") == 9))[0].faults == {
        "steps where the player jumps or is in a wall": 2
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda log: log.with_columns(y=18 - pl.col("y")), r"round s1r1: At time \d+ .* y seems flipped"),
        (moved_to(0, 0, pl.col("time") >= 9), r"round s1r2: At time 9 .* \(0, 0\), in a wall"),
        (lambda log: log.filter(pl.col("time") % 3 == 0), "round s1r1: After time 0 the player jumps"),
        (
            lambda log: log.filter(~PLAYER | (pl.col("time") != 5)),
            "round s1r1: At time 5 .* one player and 4 opponents",
        ),
    ],
)
@pytest.mark.slow
def test_a_log_that_does_not_fit_its_maze_is_refused(predict, change, message):
    with pytest.raises(SparringError, match=message):
        predict(change)


def test_rounds_with_one_moment_or_no_moves_do_no_harm(folder, tmp_path):
    log = pl.read_csv(folder / "new.csv", infer_schema_length=None).filter(pl.col("time") < 20)
    start = log.filter(round="s1r1", time=0)
    idle = [start.with_columns(round=pl.lit("idle"), time=pl.lit(time, pl.Int64)) for time in range(3)]
    alone = start.with_columns(round=pl.lit("blink"), player=pl.lit("bob"))
    pl.concat([*idle, alone, log]).write_csv(tmp_path / "odd.csv")
    files = {"maze": "arcade", "out": tmp_path / "model.json"}
    assert [one.rounds for one in sparring.fit_players(tmp_path / "odd.csv", **files).players] == [4, 1]
    sparring.predict_moves(tmp_path / "odd.csv", maze="arcade", model=files["out"], out=tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv").shape == (3 * 19, 8)
    pl.concat(idle).write_csv(tmp_path / "idle.csv")
    with pytest.raises(SparringError, match="never moves"):
        sparring.fit_players(tmp_path / "idle.csv", **files)


@pytest.mark.slow
def test_a_fitted_twin_can_play(folder, fit, arcade):
    twin, bot = (
        sparring.simulate(arcade, "random", player, 300)
        for player in (f"{folder}/model.json:manager", "manager")
    )
    assert twin.steps == pytest.approx(bot.steps, rel=0.3)
    with pytest.raises(SparringError, match="manager, wanderer"):
        sparring.simulate(arcade, "random", f"{folder}/model.json", 1)


def test_habits_count_only_earlier_moves():
    shares = Habits().recall_and_learn(
        np.array([[5, 5, 5], [6, 6, 6], [5, 5, 5]]), np.array([2, 1, 0]), moves=4
    )[..., 0]
    assert shares.tolist() == [[0.25] * 4, [0.25] * 4, [0.125, 0.125, 0.625, 0.125]]


def test_the_network_learns_what_no_linear_model_can():
    dice = np.random.default_rng(0)
    inputs = dice.normal(size=(12_000, 4, 2))
    examples = Examples(inputs, np.zeros((12_000, 4)), inputs.prod(axis=-1).argmax(axis=1))
    network, fresh = Network.trained(examples.take(slice(11_000)), dice), examples.take(slice(11_000, None))
    assert (network.predict_and_learn(fresh)[0].argmax(axis=1) == fresh.made).mean() > 0.8


def test_accuracy_by_hand():
    legal = np.array([[1, 1, 1, 0, 1], [1, 1, 0, 0, 1], [1, 1, 1, 0, 1], [1, 1, 0, 0, 1]], bool)
    steps = Choices(
        np.zeros((4, 5, 0)), legal, np.array([0, 0, 1, 0]), np.zeros(4, int), np.zeros(4, bool), ~legal
    )
    predicted = {"ours": np.tile([0.8, 0.2, 0, 0], (4, 1))}
    _, keep_going, ours = assess(
        [(steps, predicted), (steps.take(slice(1)), {"ours": predicted["ours"][:1]})]
    )
    assert (ours.moves, ours.junctions, ours.all_moves, ours.at_junctions) == (5, 3, 0.8, 2 / 3)
    assert (ours.mean_run, ours.calibration_error) == (4 / 3, pytest.approx(0))
    assert (ours.log_loss, keep_going.log_loss) == (pytest.approx(-np.log(0.8**4 * 0.2) / 5), None)


def test_cowleys_experiment_beats_chance_on_every_claim():
    claims = sparring.reproduce("lookahead")
    assert [claim.published for claim in claims] == [0.39, 2.33, None, None]
    assert all(claim.baseline < claim.low <= claim.measured <= claim.high for claim in claims)
