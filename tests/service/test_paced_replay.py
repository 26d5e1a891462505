"""The dashboard's replay of a round that was paced."""

import math
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from sparring import Director

from fixtures.service import Service

MARKUP = '<img src=x onerror="throw 1">'
MANY = [f"door {number}" for number in range(12)]
GAME = f"""
name = "dungeon"
pacing = {{ peak = 0.75, rest = 0.2, cycle = 60 }}
knobs.spawn = {{ low = 0.0, high = 5.0, start = 1.5, harder = "up", live = true }}
knobs.'{MARKUP}' = {{ low = 0, high = 4, harder = "down", live = true }}
knobs.__proto__ = {{ choices = ["<b>rats", "wolves", "three-headed dragons"], harder = "up", live = true }}
knobs.rate = {{ low = 1.0, high = 100.0, scale = "log", harder = "up", live = true }}
""" + "".join(f'knobs."{name}" = {{ low = 0.0, high = 1.0, harder = "up", live = true }}\n' for name in MANY)
TIMES = list(range(0, 601, 2))
GAP = range(200, 260)
PHASES = ["building"] * 5 + ["peak"] + ["fading"] * 2 + ["resting"] * 4  # of 5 seconds each

pytestmark = pytest.mark.slow


def wave(time):
    return round(math.sin(math.pi * time / 60) ** 2, 3)


def paced(**knobs):
    return {
        "times": TIMES,
        "stress": [None if time in GAP else 0.15 + 0.65 * wave(time - 2) for time in TIMES],
        "target": [0.2 + 0.55 * wave(time) for time in TIMES],
        "phases": [PHASES[time % 60 // 5] for time in TIMES],
        "knobs": {"spawn": [5 * wave(time) for time in TIMES], **knobs},
    }


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    service = Service(tmp_path_factory.mktemp("paced"), GAME).start()
    yield service
    service.finish()


@pytest.fixture
def replay(service, open_page, request):
    def show(width=1200, **result):
        player = request.node.name[:20]
        service.play(player, duration=600, **result)
        return open_page(f"{service.url}/#dungeon/{player}/1", viewport={"width": width, "height": 900})

    return show


def place_of(mark):
    """The first point of a path."""
    return [float(number) for number in re.findall(r"[\d.]+", mark.get_attribute("d"))[:2]]


def test_a_round_with_no_trace_has_a_clock_that_every_plot_follows(replay):
    page = replay(pacing=paced())
    page.get_by_role("slider").fill("45")
    expect(page.locator("output")).to_have_text("1:30")
    expect(page.locator(".pacing h3 b")).to_have_text(["0.79, target 0.75, fading", "5"])
    stress = page.get_by_role("img", name="Stress over the round")
    expect(stress.locator(".time")).to_have_text([f"{minute}:00" for minute in range(11)])
    one, two = (float(stress.locator(".time").nth(minute).get_attribute("x")) for minute in (1, 2))
    cursors = [place_of(cursor)[0] for cursor in page.locator(".cursor").all()]
    assert cursors == pytest.approx([(one + two) / 2] * 2)
    expect(stress.locator(".named.peak")).to_have_count(10)

    page.get_by_role("slider").fill("110")
    expect(page.locator(".pacing h3 b").first).to_contain_text("not given")
    assert stress.locator(".stress").get_attribute("d").count("M") == 2
    page.get_by_role("slider").fill("297")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("output")).to_have_text("10:00")


def test_pacing_keeps_step_with_a_trace_that_starts_late(replay):
    times = range(5000, 5601, 10)
    trace = {"time": [*times], "actor": ["me"] * 61, "role": ["player"] * 61}
    trace |= {"x": [time % 70 for time in times], "y": [time % 110 for time in times]}
    page = replay(pacing=paced(), trace=trace, events=[{"time": 5090, "name": "boss"}])
    expect(page.locator("canvas")).to_be_visible()
    page.get_by_role("slider").fill("9")
    expect(page.locator(".pacing h3 b")).to_have_text(["0.79, target 0.75, fading", "5"])
    ours, timelines = (place_of(page.locator(one).first)[0] for one in (".cursor", ".timeline .goal"))
    assert ours == pytest.approx(timelines)


def test_opponents_who_come_and_go_are_all_replayed(service):
    times = list(range(600))
    trace = {"time": times, "actor": [time // 4 for time in times], "role": ["opponent"] * 600}
    service.play("crowd", duration=600, pacing=paced(), trace=trace | {"x": times, "y": times})
    assert len(service.ok("GET", "crowd/replays/1")["actors"]) == 150


def test_many_knobs_of_every_kind_fit_a_phone_and_stay_text(replay):
    kinds = ["<b>rats", "wolves", "three-headed dragons"]
    knobs = {
        MARKUP: [4 - round(4 * wave(time)) for time in TIMES],
        "__proto__": [kinds[round(2 * wave(time))] for time in TIMES],
        "rate": [10] * len(TIMES),
        **{name: [wave(time) for time in TIMES] for name in MANY},
    }
    page = replay(width=360, pacing=paced(**knobs))
    page.get_by_role("slider").fill("15")
    expect(page.locator(".pacing h3 span")).to_have_text(["Stress", "spawn", *knobs])
    expect(page.locator(".pacing h3 b").nth(3)).to_have_text(kinds[2])
    assert page.locator("main img, main b b, main svg b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    def start_of(name):
        """From 0 at the foot of its plot to 1 at the top."""
        plot = page.get_by_role("img", name=f"{name} over the round")
        foot, top = (place_of(one)[1] for one in plot.locator(".grid").all()[:2])
        return (place_of(plot.locator(".line"))[1] - foot) / (top - foot)

    assert [start_of(name) for name in (MARKUP, "__proto__", "rate")] == [0, 0, 0.5]
    page.get_by_role("img", name=MANY[-1]).scroll_into_view_if_needed()
    expect(page.get_by_role("slider")).to_be_in_viewport()


def test_the_ends_of_a_live_knob_are_labelled_in_full(replay):
    page = replay(width=360, pacing=paced(**{"__proto__": ["wolves"] * len(TIMES)}))
    labels = page.get_by_role("img", name="__proto__ over the round").locator("text.inside")
    assert labels.evaluate("label => label.firstChild.data") == "three-headed dragons"


def test_one_row_with_no_stress_from_a_game_that_has_since_changed(service, open_page, tmp_path):
    gone = 'knobs.gone = { choices = ["x", "y"], harder = "up", live = true }'
    (tmp_path / "old.toml").write_text(GAME.replace("high = 5.0", "high = 99.0") + gone)
    row = {"times": [0], "stress": [None], "target": [0.5], "phases": ["steady"]}
    with closing(Director.open(tmp_path / "old.toml", data=service.data)) as director:
        pacing = row | {"knobs": {"gone": ["x"], "spawn": [99]}}
        director.report(director.next_round("old"), duration=0, outcome="quit", pacing=pacing)
    page = open_page(f"{service.url}/#dungeon/old/1")
    expect(page.locator(".pacing h3 b")).to_have_text(["not given, target 0.50, steady", "x", "99"])
    assert "NaN" not in page.locator(".pacing").inner_html()


def test_stress_that_never_moves_is_among_the_findings(serve, open_page):
    service = serve(GAME)
    service.play("ann", duration=600, pacing=paced() | {"stress": [0.4] * len(TIMES)})
    findings = open_page(service.url + "/").locator(".verdict")
    expect(findings).to_contain_text("Stress never moves: it stayed at about 0.40.")
