"""Stored readings: importing a video's, reporting on them, and erasing them."""

from datetime import UTC, datetime

import numpy as np
import polars as pl
import pytest
from expressions import eventful, face
from playwright.sync_api import expect

import sparring
from sparring.core.simulator import Bot
from sparring.studies.running import Runner

CAVE = 'name = "cave"\nknobs.speed = { low = 1.0, high = 7.0, harder = "up" }\n'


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
