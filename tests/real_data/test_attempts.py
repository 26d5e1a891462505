"""People's attempts at Sokoban (cogtoolslab/fun-puzzles_cogsci25) and tanks (GLevieux/DynamicDifficulty)."""

import polars as pl
import pytest

OUTCOMES = ["--outcome", "1=won", "--outcome", "0=caught"]
SOKOBAN = ["player=tester", "context=puzzle", "outcome=solved", "duration=seconds_to_solve"]
TANK = 'knobs.difficulty = { low = 0.0, high = 1.0, harder = "up" }'


@pytest.fixture
def arguments(request, tmp_path):
    def of(name):
        knobs, columns = {"sokoban": ("", SOKOBAN), "tank": (TANK, ["outcome=won"])}[name]
        (game := tmp_path / "game.toml").write_text(f'name = "{name}"\n{knobs}')
        table = request.config.getoption("--real-data").resolve() / "attempts" / f"{name}.csv"
        return [game, table, *(f"--column={one}" for one in columns), *OUTCOMES]

    return of


def losses(command, arguments):
    (accuracy,) = command.json("backtest", *arguments, "--out", "out.csv")["accuracy"]
    return {name: one["loss"] for name, one in accuracy["forecasters"].items()}


@pytest.mark.parametrize(("name", "rounds", "players"), [("sokoban", 2_154, 270), ("tank", 2_881, 37)])
def test_each_table_is_imported_as_it_is_and_once(command, arguments, name, rounds, players):
    first, second = (command.json("import", *arguments(name)) for _ in range(2))
    assert (first["added"], first["players"], second["added"]) == (rounds, players, 0)
    assert command.json("export", "game.toml", "--out", "ladder.json")["rounds"] > rounds / 2


@pytest.mark.parametrize(("name", "elo"), [("sokoban", 0.457), ("tank", 0.386)])
def test_forecasts_beat_an_elo_that_was_tuned_in_hindsight(command, arguments, name, elo):
    found = losses(command, arguments(name))
    assert found["sparring"] < found["elo"] == pytest.approx(elo, abs=0.001)


def test_sokobans_measures_lower_the_loss_further(command, arguments, tmp_path):
    game, table, *options = arguments("sokoban")
    pl.read_csv(table).select("tester", "puzzle", "solved").write_csv(bare := tmp_path / "bare.csv")
    without = losses(command, [game, bare, *(one for one in options if "duration" not in one)])
    assert losses(command, [game, table, *options])["sparring"] <= without["sparring"] - 0.01
