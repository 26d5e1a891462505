"""How a reason speaks of knobs."""

import re

import pytest

from sparring import Director
from sparring.core.description import Description
from sparring.store import Store

SPAWN = {"low": 0.0, "high": 5.0, "start": 1.2, "harder": "up", "live": True}
POTIONS = {"low": 0.0, "high": 4.0, "start": 2.0, "harder": "down", "live": True}


def directing(**keys):
    return Director.open(Description.model_validate({"name": "crypt", **keys}), data=Store(None))


def after(director, outcome, stress=None):
    """The next setup, after a round."""
    setup = director.next_round("ann")
    for time in range(60) if stress else ():
        director.pace(setup, time, stress)
    director.report(setup, duration=60, outcome=outcome)
    return director.preview("ann")


@pytest.mark.parametrize("knobs", [{"spawn": SPAWN}, {"potions": POTIONS}, {"a": SPAWN, "b": POTIONS}])
@pytest.mark.parametrize(("outcome", "word"), [("won", "fiercer"), ("caught", "gentler")])
def test_a_live_knob_in_waves_is_their_severity(knobs, outcome, word):
    director = directing(knobs=knobs, pacing={}, goal={"catch_rate": 0.5})
    assert after(director, outcome).reason.startswith(f"The waves get {word}, because")


def test_a_corrected_knob_is_measured_from_where_the_round_ended():
    director = directing(knobs={"spawn": SPAWN}, goal={"catch_rate": 0.1})
    setup = after(director, "caught", stress=0.1)
    assert setup.knobs["spawn"] > SPAWN["start"]
    assert re.match(r"spawn falls to [\d.]+ from where the last round ended, because", setup.reason)
    assert re.match(r"spawn falls to [\d.]+, because", after(director, "caught").reason)


@pytest.mark.parametrize(
    ("low", "high", "decimals"), [(0.5, 1.3, 3), (0.0, 5.0, 2), (0.0, 90000.0, 0), (0.998, 0.9999, 4)]
)
def test_a_setting_has_three_digits_or_what_its_range_needs(low, high, decimals):
    setup = after(directing(knobs={"speed": {"low": low, "high": high, "harder": "up"}}), "caught")
    shown = re.match(r"speed falls to ([\d.]*\d),", setup.reason)[1]
    assert float(shown) == round(setup.knobs["speed"], decimals)
