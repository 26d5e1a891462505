"""Endless Squad in a real browser."""

import re

import numpy as np
from playwright.sync_api import expect

import sparring

from fixtures.game_page import WATCH_GAME, run_until_true, with_own_clock

# Of a corner of the field: red less green, which is below 0 by night and in a rest.
REDNESS = """() => {
  const [red, green] = field.getContext("2d").getImageData(field.width / 90, field.height / 7, 1, 1).data;
  return red - green;
}"""


def open_endless(server, open_page, **device):
    server.options = ["squad", "--endless"]
    page = with_own_clock(open_page(server.start().address, **device))
    expect(page.locator("body")).to_have_attribute("data-phase", "ready")
    return page


def play_until(page, selector, pattern):
    run_until_true(page, f"/{pattern}/.test(document.querySelector('{selector}').textContent)", speed=10)


def heights(page, kind):
    """Of a curve, from 0 at the chart's line for rest to 1 at that for the peak."""
    _, rest, peak, _ = (
        float(re.search(r" ([\d.]+)H", line.get_attribute("d"))[1])
        for line in page.locator("#stress-chart .grid").all()
    )
    points = page.locator(f"#stress-chart .{kind}").get_attribute("points").split()
    return (np.array([float(point.split(",")[1]) for point in points]) - rest) / (peak - rest)


def test_two_waves_a_pause_and_leaving(server, open_page):
    page = open_endless(server, open_page, viewport={"width": 1100, "height": 700})
    expect(page.locator("#headline")).to_have_text("Survive 5 waves, then keep going")
    expect(page.locator("#challenge-note")).to_have_text("Aim: caught within 5 waves in 50% of rounds.")
    expect(page.locator("#freeze")).to_be_hidden()
    # The server's delay shapes the round, and at 50% a marine who stands still may fall in the second wave.
    page.locator("#challenge").press("Home")
    expect(page.locator("#challenge-note")).to_contain_text("10%")
    expect(page.locator("#challenge")).to_be_enabled()
    page.locator("#challenge").blur()
    page.evaluate(WATCH_GAME)
    page.keyboard.down("KeyJ")
    page.keyboard.press("Space")

    for wave in ("1", "2"):
        play_until(page, "#phase", "Building")
        expect(page.locator("#counter-wave")).to_have_text(wave)
        assert page.evaluate(REDNESS) < 0
        play_until(page, "#phase", "Peak|Fading")
        run_until_true(page, f"({REDNESS})() > 0", speed=2)
        play_until(page, "#phase", "Resting")
        expect(page.locator("#phase-note")).to_contain_text("Catch your breath")
        assert int(page.inner_text("#stress").rstrip("%")) < 35
    expect(page.locator("#stress-chart")).to_be_in_viewport()
    expect(page.locator("#stress-chart .band.resting")).to_have_count(2)
    stress, target = heights(page, "line"), heights(page, "target")
    assert stress.max() > 0.8 and stress[-1] < 0.3
    assert np.allclose([target.min(), target.max()], [0, 0.965], atol=0.01)  # an easy goal lowers the peak

    page.keyboard.press("Space")
    expect(page.locator("#headline")).to_have_text("Paused")
    page.evaluate("speed = 1e4")  # the best part of an hour
    page.wait_for_function("(from) => performance.now() > from + 3e6", arg=page.evaluate("performance.now()"))
    page.evaluate("speed = 0")
    page.keyboard.press("Space")
    play_until(page, "#counter-wave", "3")
    page.wait_for_function("() => game.futures.isConfirmed")  # or the page's score may be steps ahead
    server.stop()

    expect(page.locator("#headline")).to_have_text("Sparring has stopped")
    kills, score, clock = (page.inner_text(part) for part in ("#counter-kills", "#score", "#clock"))
    assert int(kills) > 20 and int(score) > 10 * int(kills) + 100 + 200
    (round,) = sparring.Director.open(sparring.load_game("squad", endless=True)).rounds("me")
    result = round.result
    assert round.setup.aim == 0.1
    assert (result.outcome, result.measures["waves"], result.measures["score"]) == ("quit", 2, int(score))
    assert clock == "{}:{:02}".format(*divmod(int(result.duration), 60))
    assert abs(result.pacing.times[-1] - result.duration) < 0.02  # the pacer saw all play, and no pause
    assert sparring.Director.open("squad").rounds("me") == []


def test_on_a_phone_it_can_be_lost_and_played_again(server, open_page):
    page = open_endless(
        server, open_page, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True
    )
    expect(page.locator("#stress-chart")).to_be_in_viewport(ratio=1)
    page.tap("#go")
    page.keyboard.down("ArrowUp")  # into a corner, without ever fighting
    page.keyboard.down("ArrowLeft")
    play_until(page, "#headline", r"Overrun: \d waves?, \d+ kills?")
    expect(page.locator("#go")).to_have_text("Play again")
    expect(page.locator("#best")).to_have_text(page.inner_text("#score"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert heights(page, "line")[-1] > 1
    page.tap("#go")
    expect(page.locator("#score")).to_have_text("0")
    assert len(heights(page, "line")) == 1
