"""From action units to emotions, findings and an easier game."""

import numpy as np
import pytest
from expressions import KNOB, UNITS, analysed, false_alarms, sore_loser

import sparring
from sparring.core.description import Description
from sparring.core.round import Series
from sparring.expressions.signals.emotions import EmotionSeries
from sparring.expressions.signals.events import events_of

LEEWAY = {"lowest": 0.3, "highest": 0.7}


def steady(count=8, **strengths):
    return {unit: {"times": list(range(count)), "values": [strengths.get(unit, 0)] * count} for unit in UNITS}


def emotions_of(series):
    return EmotionSeries.of({name: Series(**one) for name, one in series.items()})


@pytest.mark.parametrize(
    ("emotion", "units", "sign"),
    [
        ("happiness", (6, 12), 1),
        ("sadness", (1, 4, 15), -1),
        ("surprise", (1, 2, 5, 26), -1),
        ("fear", (1, 2, 4, 5, 7, 20, 26), -1),
        ("anger", (4, 5, 7, 23), -1),
        ("disgust", (9, 15), -1),
    ],
)
def test_each_prototype_shows_its_emotion(emotion, units, sign):
    shown = emotions_of(steady(**{f"au{unit}": 0.8 for unit in units}))
    assert shown.emotions[emotion][0] == pytest.approx(0.8) == max(one[0] for one in shown.emotions.values())
    assert sign * shown.valence[0] == pytest.approx(0.8) or (
        emotion == "surprise" and abs(shown.valence[0]) < 0.2
    )


def test_a_gap_is_missing_and_never_neutral():
    series = steady(au12=1)
    for one in series.values():
        one["values"][2:4] = [None, None]
    assert np.isnan(emotions_of(series).valence).tolist() == [False] * 2 + [True] * 2 + [False] * 4
    assert np.isnan(
        emotions_of({"au12": series["au12"]}).valence
    ).all()  # nothing unpleasant could have shown
    director = sparring.Director.open(Description(name="cave", knobs=KNOB))
    director.report(director.next_round("ann"), duration=8, outcome="won", series=series)
    (round,) = director.rounds("ann")
    assert round.result.series["au4"].values == [0, 0, None, None, 0, 0, 0, 0]
    assert round.expression.valence == 0.8


def test_units_are_named_alike_and_checked():
    assert sparring.Result(duration=1, outcome="won", series={"AU04_r": steady()["au4"]}).readings.keys() == {
        "au4"
    }
    for series, said in [
        ({"times": [0], "values": [3.5]}, "Divide OpenFace's by 5"),
        ({"times": [0], "values": []}, "0 values"),
    ]:
        with pytest.raises(ValueError, match=said):
            sparring.Result(duration=1, outcome="won", series={"au4": series})


def test_a_close_call_is_an_escape_from_a_dangerous_opponent():
    gaps, states = [5, 2, 1, 2, 4, 1, 5, 1, 0], [None] * 5 + ["scared"] + [None] * 3
    trace = {
        "time": [*range(9)] * 2,
        "actor": ["me"] * 9 + ["it"] * 9,
        "role": ["player"] * 9 + ["opponent"] * 9,
    }
    trace |= {"x": [0] * 9 + gaps, "y": [0] * 18, "state": [None] * 9 + states}
    events = events_of(sparring.Result(duration=8, outcome="caught", trace=trace), cell=1)
    assert [(one.time, one.name) for one in events] == [(2, "close call"), (8, "catch")]


def test_planted_relations_are_recovered():
    found = analysed(0, players=40, smile=0.3, link=0.6)
    assert [(one.event, one.signal, one.change > 0) for one in found.reactions if one.is_significant] == [
        ("pill", "valence", True),
        ("pill", "arousal", True),
    ]
    link = min(found.relations, key=lambda one: one.p)
    assert (link.a, link.b, link.level) == ("interest", "valence", "within players")
    assert link.is_significant and link.low < 0.6 < link.high


@pytest.mark.slow
def test_noise_shows_none():
    assert max(false_alarms(100, players=8)) <= 0.1


@pytest.mark.slow
def test_a_player_who_is_frustrated_by_losing_gets_an_easier_game_within_the_bounds():
    eased, plain = ([sore_loser(seed, leeway, 30) for seed in range(3)] for leeway in (LEEWAY, None))
    late = [np.mean([chance for run in runs for _, chance, _ in run[15:]]) for runs in (eased, plain)]
    assert late[0] < late[1] - 0.1
    assert min(target for run in eased for target, *_ in run) == pytest.approx(0.3)
    assert all(
        ("suggested frustration" in reason) == (target < 0.6)
        for run in eased + plain
        for target, _, reason in run
    )
    assert {target for run in plain for target, *_ in run} == {0.6}


def test_boredom_raises_the_aim_only_for_a_winner_and_erasing_undoes_it(database):
    director = sparring.Director.open(
        Description(name="cave", knobs=KNOB, goal={"emotion": LEEWAY}), data=database
    )
    for player, outcome in [("winner", "won"), ("loser", "caught")] * 9:
        director.report(director.next_round(player), duration=8, outcome=outcome, series=steady(au12=0.012))
    assert [director.goal_for(player).catch_rate for player in ("winner", "loser")] == [0.7, 0.5]
    assert director.preview("winner").reason.endswith(
        "suggested boredom, so the aim is raised from 50% to 70%."
    )
    assert director.readings.erase("winner") == 9
    assert director.goal_for("winner").catch_rate == 0.5 and len(director.rounds("winner")) == 9
    assert not any(
        word in str(director.dump("winner"))
        for word in ("au12", "valence", "bored", "aim of 55%", "aim is 55%")
    )
    assert director.rounds("loser")[0].result.readings
    director.close()
