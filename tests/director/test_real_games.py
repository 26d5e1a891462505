"""A player's choice of challenge, bounds in a context, and results that are nearly right."""

from contextlib import closing

import numpy as np
import pytest
import sqlalchemy as sa
from alembic import command as alembic
from alembic.config import Config
from scipy.special import logit

from sparring import Director, Result, Setup, SparringError
from sparring.adapt.methods.fixed import Fixed
from sparring.adapt.objectives import objective_of
from sparring.core.description import Description
from sparring.games.own import OwnGame
from sparring.store import Preferences, Store

KNOBS = {"speed": {"low": 1.0, "high": 6.0, "start": 3.0, "harder": "up"}}
RATES = {"safe": 0, "tutorial": 0.05, "floor": 0.4, "boss": 0.8, "doom": 1}
CONTEXTS = {name: {"catch_rate": rate} for name, rate in RATES.items()}
TUTORIAL = {"tutorial": {"knobs": {"speed": {"high": 2.5}}}}
WON = {"duration": 9, "outcome": "won"}


def directing(data=None, **keys):
    keys = {"name": "cave", "knobs": KNOBS, "goal": {"catch_rate": 0.4}, **keys}
    return Director.open(Description(**keys), data=data or Store(None))


def aims(director, contexts=RATES):
    return np.array([director.preview("ann", context).aim for context in contexts])


@pytest.mark.parametrize(
    ("choice", "shift"),
    [
        ({"catch_rate": 0.2}, logit(0.2) - logit(0.4)),
        ({"challenge": "easy"}, -1.5),
        ({"challenge": "normal"}, 0),
        ({"challenge": "hard"}, 1.5),
    ],
)
def test_a_choice_shifts_every_context_alike(choice, shift):
    director = directing(contexts=CONTEXTS, goal={"catch_rate": 0.4, "challenge_step": 1.5})
    director.prefer("ann", **choice)
    assert logit(aims(director)[1:-1]) == pytest.approx(logit([0.05, 0.4, 0.8]) + shift)
    assert (np.sign(shift) * (aims(director) - list(RATES.values())) >= 0).all()
    assert director.preview("bob", "boss").aim == 0.8


@pytest.mark.parametrize("usual", [0, 0.4, 1])
@pytest.mark.parametrize("rate", [0, 0.2, 1])
def test_rates_of_0_and_1_keep_the_order_too(usual, rate):
    director = directing(contexts=CONTEXTS, goal={"catch_rate": usual})
    director.prefer("ann", catch_rate=rate)
    assert (np.diff(aims(director)) > 0).all()
    assert director.preview("ann").aim == pytest.approx(rate, abs=0.0011)


@pytest.mark.parametrize(
    ("measure", "target", "harder"),
    [("duration", 45, "down"), ("duration", 45, "up"), ("margin", 0.5, "down")],
)
def test_a_challenge_moves_a_target_by_one_level(measure, target, harder):
    director = directing(goal={"measure": measure, "target": target, "harder": harder})
    objective = objective_of(director.goal, director.description)
    for challenge, levels in {"easy": -1, "hard": 1}.items():
        director.prefer("ann", challenge=challenge)
        moved = objective.level(director.preview("ann").aim) - objective.target_level
        assert moved == pytest.approx(levels, abs=0.01)


@pytest.mark.parametrize("challenge", ["easy", "hard"])
def test_a_shifted_margin_stays_inside_0_to_1_and_in_order(challenge):
    contexts = {str(target): {"target": target} for target in (0.001, 0.05, 0.5, 0.95, 0.99999)}
    director = directing(goal={"measure": "margin", "target": 0.5, "harder": "down"}, contexts=contexts)
    director.prefer("ann", challenge=challenge)
    assert (np.diff([0, *aims(director, contexts), 1]) > 0).all()


def test_expressions_move_all_contexts_in_order_and_erasing_them_hides_the_aim():
    director = directing(
        contexts=CONTEXTS, goal={"catch_rate": 0.4, "emotion": {"lowest": 0.2, "highest": 0.7}}
    )
    still = {unit: {"times": list(range(9)), "values": [0] * 9} for unit in ("au4", "au12")}
    for _ in range(20):
        director.report(director.next_round("ann"), **WON, series=still)
    assert aims(director) == pytest.approx([0.0035, 0.1556, 0.7, 0.8, 1], abs=1e-3)
    director.readings.erase("ann")
    assert {one.setup.aim for one in director.rounds("ann")} == {0.4, None}


def test_one_kind_of_choice_clears_the_other_and_is_kept(database):
    with closing(directing(database)) as director:
        director.prefer("ann", catch_rate=0.2, frozen=True)
        director.prefer("ann", challenge="hard")
        for wrong in ({"challenge": "brutal"}, {"challenge": "easy", "catch_rate": 0.1}):
            with pytest.raises(SparringError, match="challenge: "):
                director.prefer("ann", **wrong)
    with closing(directing(database)) as director:
        assert director.queries.preferences("ann") == Preferences(challenge="hard", frozen=True)
        director.prefer("ann", catch_rate=0.3)
        assert director.queries.preferences("ann") == Preferences(catch_rate=0.3, frozen=True)
        assert director.preview("ann").aim == 0.3


def test_preferences_from_before_challenges_survive_the_migration(database, tmp_path):
    (tmp_path / "data").mkdir(exist_ok=True)
    url = database.replace("postgresql:", "postgresql+psycopg:")
    engine = sa.create_engine(url if "://" in url else f"sqlite:///{database}/sparring.sqlite")
    (config := Config()).set_main_option("script_location", "sparring.store:migrations")
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        alembic.upgrade(config, "0004")
        connection.exec_driver_sql("INSERT INTO preferences VALUES ('cave', '', 'ann', 0.25, true)")
    engine.dispose()
    with closing(directing(database)) as director:
        assert director.queries.preferences("ann") == Preferences(catch_rate=0.25, frozen=True)
        director.prefer("ann", challenge="easy")
        assert director.dump("ann")["preferences"][0]["challenge"] == "easy"


@pytest.mark.parametrize("keys", [{}, {"mode": "watch"}, {"mode": "freeze"}, {"control": 1}])
def test_any_method_in_any_mode_is_held_to_a_contexts_bounds(keys):
    game = OwnGame(Description(name="cave", knobs=KNOBS, contexts=TUTORIAL, **keys))
    director = Director(game, Fixed(game), Store(None))
    held, free = director.next_round("ann", "tutorial"), director.next_round("ann", "boss")
    assert (held.knobs, free.knobs) == ({"speed": 2.5}, {"speed": 3})
    assert held.reason.endswith("This context holds speed at 2.5.")


def test_a_bounded_context_does_not_change_what_a_frozen_player_keeps():
    director = directing(contexts=TUTORIAL)
    director.receive("ann", "first", Result(**WON), Setup(knobs={"speed": 5.0}))
    director.prefer("ann", frozen=True)
    for context in ("tutorial", "boss"):
        director.report(director.next_round("ann", context), **WON)
    assert [one.setup.knobs["speed"] for one in director.rounds("ann")] == [5, 2.5, 5]


@pytest.mark.parametrize(
    ("field", "sent", "kept"),
    [
        ("margin", 1.0000001, 1),
        ("margin", np.float32(1.2), 1),
        ("margin", -1e-9, 0),
        ("margin", -0.3, 0),
        ("duration", -1e-7, 0),
    ],
)
def test_a_number_just_out_of_range_is_clamped(field, sent, kept):
    setup = (director := directing()).next_round("ann")
    for _ in range(2):
        director.report(setup, **WON | {field: sent}, measures={"score": 3})
    (round,) = director.rounds("ann")
    assert (getattr(round.result, field), round.result.measures) == (kept, {"score": 3})


@pytest.mark.parametrize("margin", [80, 80.0, 1.5, -1.0, True, "1", float("nan")])
def test_a_margin_on_another_scale_is_refused(margin):
    with pytest.raises(SparringError, match="margin: must be"):
        (director := directing()).report(director.next_round("ann"), **WON, margin=margin)


def test_strengths_and_offline_knobs_may_have_rounding_errors():
    director = directing(knobs={"gap": {"low": 0.1, "high": 0.3}, "luck": {"choices": [0.1, 0.7]}})
    result = Result(**WON, series={"au4": {"times": [0, 1, 2], "values": [1.0000001, None, -1e-8]}})
    for _ in range(2):
        director.receive("ann", "a", result, Setup(knobs={"gap": 0.30000001192, "luck": 0.69999998808}))
    (round,) = director.rounds("ann")
    assert (round.setup.knobs, round.result.series["au4"].values) == ({"gap": 0.3, "luck": 0.7}, [1, None, 0])
    with pytest.raises(SparringError, match=r"setup\.knobs\.gap"):
        director.receive("ann", "b", result, Setup(knobs={"gap": 0.301, "luck": 0.7}))


@pytest.mark.parametrize("method", ["live", "adapters-team"])
def test_an_npc_that_spawned_is_kept_and_changes_nothing(method):
    def after(fitness, absent):
        director = directing(
            method=method,
            slots={"knight": {"count": 2, "actions": ["strike", "guard"]}},
            **{"brains": {"wolf": {"inputs": ["x"], "outputs": ["a", "b"]}}}
            if method == "live"
            else {"knobs": {}},
        )
        director.report(director.next_round("ann"), **WON, fitness=fitness, absent=absent)
        result = director.rounds("ann")[0].result
        assert (result.fitness, result.absent) == (fitness, absent)
        return director.preview("ann")

    assert after({"wolf1": 1, "cub": 9}, ["knight1", "cub"]) == after({"wolf1": 1}, ["knight1"])
