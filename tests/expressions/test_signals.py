"""From action units to emotions, findings and an easier game."""

from datetime import UTC, datetime

import numpy as np
import polars as pl
import pytest
from expressions import KNOB, UNITS, analysed, eventful, face, false_alarms, sore_loser
from playwright.sync_api import expect

import sparring
from sparring.core.description import Description
from sparring.core.round import Series
from sparring.core.simulator import Bot
from sparring.expressions.signals.emotions import EmotionSeries
from sparring.expressions.signals.events import events_of
from sparring.studies.running import Runner

LEEWAY = {"lowest": 0.3, "highest": 0.7}
CAVE = 'name = "cave"\nknobs.speed = { low = 1.0, high = 7.0, harder = "up" }\n'


def steady(count=8, **strengths):
    return {unit: {"times": list(range(count)), "values": [strengths.get(unit, 0)] * count} for unit in UNITS}


def flow(series):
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
    shown = flow(steady(**{f"au{unit}": 0.8 for unit in units}))
    assert shown.emotions[emotion][0] == pytest.approx(0.8) == max(one[0] for one in shown.emotions.values())
    assert sign * shown.valence[0] == pytest.approx(0.8) or (
        emotion == "surprise" and abs(shown.valence[0]) < 0.2
    )


def test_a_gap_is_missing_and_never_neutral():
    series = steady(au12=1)
    for one in series.values():
        one["values"][2:4] = [None, None]
    assert np.isnan(flow(series).valence).tolist() == [False] * 2 + [True] * 2 + [False] * 4
    assert np.isnan(flow({"au12": series["au12"]}).valence).all()  # nothing unpleasant could have shown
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


def test_noise_shows_none():
    assert max(false_alarms(100, players=8)) <= 0.1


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
    assert director.erase_readings("winner") == 9
    assert director.goal_for("winner").catch_rate == 0.5 and len(director.rounds("winner")) == 9
    assert not any(
        word in str(director.dump("winner"))
        for word in ("au12", "valence", "bored", "aim of 55%", "aim is 55%")
    )
    assert director.rounds("loser")[0].result.readings
    director.close()


def write_video(path, seconds, smiles, lost=()):
    """As OpenFace writes it, at 30 frames a second."""
    header = [
        "frame",
        "face_id",
        "timestamp",
        "confidence",
        "success",
        "x_0",
        "X_0",
        "AU04_r",
        "AU12_r",
        "AU12_c",
    ]
    rows = [
        (
            frame,
            0,
            f"{frame / 30:.3f}",
            0.98,
            int(frame // 30 not in lost),
            1,
            1,
            0,
            4.0 * (frame // 30 in smiles),
            0,
        )
        for frame in range(30 * seconds)
    ]
    path.write_text("".join(", ".join(map(str, row)) + "\n" for row in [header, *rows]))


def test_a_video_is_lined_up_by_the_clock_through_a_pause(command, tmp_path):
    (tmp_path / "cave.toml").write_text(CAVE)
    director, zero = sparring.Director.open(tmp_path / "cave.toml"), 1_800_000_000
    # Ten steps a second. The first round pauses for 20 s at step 50, and the third comes after the video.
    clocks = [([0, 50, 51, 100], [10, 15, 35.1, 40]), ([0, 100], [50, 60]), ([0, 100], [500, 510])]
    for times, seconds in clocks:
        clock = {"times": times, "values": [zero + one for one in seconds]}
        director.report(director.next_round("ann"), duration=100, outcome="won", series={"clock": clock})
    write_video(tmp_path / "ann.csv", 70, smiles=(25, 37, 52), lost=[55])
    options = ["face", "import", "ann.csv", "cave.toml", "--player", "ann"]
    assert "rounds 1, 2." in command.output(
        *options, "--started", datetime.fromtimestamp(zero, UTC).isoformat()
    )

    def moments(round, strength):
        series = round.result.readings["au12"]
        return [time for time, value in zip(series.times, series.values, strict=True) if value == strength]

    first, second, third = director.rounds("ann")
    assert 70 <= min(moments(first, 0.8)) < max(moments(first, 0.8)) < 80  # and not the smile in the pause
    assert 20 <= min(moments(second, 0.8)) < max(moments(second, 0.8)) < 30
    assert 50 <= min(moments(second, None)) < max(moments(second, None)) < 60
    assert not third.result.readings
    assert sparring.import_openface(tmp_path / "ann.csv", tmp_path / "cave.toml", "ann", round=2, at=50) == [
        1,
        2,
    ]
    assert "already has other readings" in command.error(*options, "--round", 2, "--at", 51)
    with pytest.raises(sparring.SparringError, match="covers none"):
        sparring.import_openface(
            tmp_path / "ann.csv", tmp_path / "cave.toml", "ann", started=datetime(2020, 1, 1)
        )
    assert sparring.erase_readings(tmp_path / "cave.toml", "ann") == 2


def test_stored_rounds_show_their_expressions_in_both_reports(tmp_path, arcade, open_page):
    director, generator = sparring.Director.open(arcade, method="fixed"), np.random.default_rng(0)
    for _ in range(10):
        (match := director.match(setup := director.next_round("ann"))).play_out(Bot("random"))
        result = match.result()
        catches = np.array([one.time for one in result.events if one.name == "catch"])[:, None]
        series = face(
            generator,
            result.duration + 3,
            au4=lambda times, at=catches: ((times > at) & (times < at + 3)).any(axis=0) * 0.8,
        )
        director.report(setup, result, series=series)
    found = sparring.analyse_emotion(arcade, html=tmp_path / "face.html")
    assert {
        (one.event, one.change < 0)
        for one in found.reactions
        if one.is_significant and one.signal == "valence"
    } == {("catch", True)}
    director.export("ann", tmp_path / "log.csv")
    sparring.report_logs(tmp_path / "log.csv", out=tmp_path / "log.html")
    for file in ("face.html", "log.html"):
        replay = open_page((tmp_path / file).as_uri()).locator(".replay").first
        expect(replay.locator(".timeline .note")).to_contain_text("× catch")  # noqa: RUF001
        assert replay.locator("path.valence").get_attribute("d").count("L") > 50
        cursor = replay.locator("path.goal").get_attribute("d")
        replay.locator("input").press("End")
        assert replay.locator("path.goal").get_attribute("d") != cursor


def test_a_client_sends_units_the_dashboard_shows_them_and_the_player_erases_them(locked, open_page):
    token = locked.ok("POST", "", {"player": "smiler"}, locked.environment["SPARRING_GAME_KEY"])["token"]
    for seed in range(3):
        result = eventful(np.random.default_rng(seed), smile=0.5).model_dump(include={"events", "series"})
        locked.play("smiler", secret=token, **result)
    page = open_page(locked.url + "/#dungeon/smiler")
    page.fill("#key", locked.environment["SPARRING_ADMIN_KEY"])
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Valence expressed")
    page.get_by_role("link", name="2", exact=True).click()
    expect(page.locator("svg.timeline .event")).to_have_count(6)
    assert locked.call("DELETE", "other/readings", secret=token).status == 401
    assert locked.ok("DELETE", "smiler/readings", secret=token) == {"rounds": 3}
    expect(page.locator("main")).to_contain_text("It has no readings")


def test_a_studys_analysis_relates_expressions_to_conditions_choices_and_events(tmp_path):
    (tmp_path / "cave.toml").write_text(CAVE)
    (file := tmp_path / "study.toml").write_text(
        'name = "s"\ngame = "cave.toml"\ninterest = "rounds"\nconsent = "Yes?"\n'
        "conditions = { glad = {}, flat = {} }\n"
        'parts = [{ name = "fun", kind = "pairs", conditions = ["glad", "flat"], rounds = 2 }]'
    )
    runner, generator = Runner.open(file), np.random.default_rng(0)
    for name in "abcdefgh":
        runner.enrol(name, "main", {})
        while (step := runner.position(name).step).kind == "play":
            result = eventful(generator, smile=0.5 * ((last := step.condition) == "glad"))
            runner.report(
                name,
                runner.next_round(name)[1].id,
                result.model_copy(update={"duration": generator.uniform(28, 60)}),
            )
        runner.answer(name, 2, {"choice": "second" if last == "glad" else "first"})
    sparring.export_study(file, tmp_path / "out")
    assert pl.read_csv(tmp_path / "out" / "readings.csv").shape == (8 * 4 * 120, 8 + 12)
    found = sparring.analyse_study(tmp_path / "out")
    assert found.valence_agreement.c == 1 and found.expressed[0].differences[0].high < 0
    assert {one.event for one in found.emotion.reactions if one.is_significant} == {"pill"}
    assert {(one.a, one.b) for one in found.emotion.relations} == {
        ("interest", "valence"),
        ("interest", "arousal"),
    }
    sparring.report_study(found, tmp_path / "report.html")
    assert "After pill, valence rises" in (tmp_path / "report.html").read_text()
