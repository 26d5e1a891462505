"""The real model, in Chromium, on a photograph."""

import shutil

from playwright.sync_api import expect

from sparring.core.files import PAGES
from sparring.expressions.camera.model import model_folder
from sparring.expressions.camera.routes import STATIC

from fixtures.camera import consent, expect_status
from fixtures.harness import peaks, reading, serving_card
from fixtures.portraits import nobody, portrait, two_people

UNITS = {f"au{number}" for number in (1, 2, 4, 5, 6, 7, 9, 12, 15, 20, 23, 26)}
MOVES = [
    {"shift": 121 - 45j},
    {"scale": 0.7},
    {"scale": 1.4},
    {"tilt": 20},
    {"tilt": -20},
    {"shift": -90 + 30j, "scale": 0.85, "tilt": 12},
]
# Each warp, the units it must raise by at least so much, and those it must leave alone.
WARPS = [
    ("lip corners up", {"au12": 0.5}, ["au4", "au9", "au15", "au20", "au23"]),
    ("brows down", {"au4": 0.4}, ["au1", "au2", "au12"]),
    ("brows up", {"au1": 0.4, "au2": 0.4, "au5": 0.2}, ["au4", "au12"]),
    ("lip corners down", {"au15": 0.5}, ["au4", "au12"]),
    ("lips stretched", {"au20": 0.5}, ["au12", "au23"]),
    ("jaw down", {"au26": 0.2}, ["au12", "au15"]),
    ("lips thinned", {"au23": 0.3}, ["au12", "au20"]),
]
# A flat photograph cannot turn its head, so the landmarks found in it are turned instead.
TURN = """([axis, degrees]) => {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
  spy.alter = (face) => face.map((point) => {
    const [along, depth] = [point[axis] - face[1][axis], point[2] - face[1][2]];
    return point.with(axis, face[1][axis] + along * cos - depth * sin).with(2, along * sin + depth * cos);
  });
}"""
IS_RELEASED = "() => spy.streams.length && spy.streams.every((stream) => !stream.active)"


def kind_of_reading(page):
    return page.evaluate("() => String(face.reading())")


def expect_off_and_playable(page, explanation):
    expect_status(page, explanation)
    expect(page.get_by_text("Camera on", exact=True)).to_be_hidden()
    expect(page.get_by_role("button", name="Agree")).to_be_enabled()
    assert kind_of_reading(page) == "undefined"
    assert len(page.evaluate("() => animate(3)")) == 3


def test_units_follow_the_expression_and_not_the_picture(open_filmed, address, camera):
    page = open_filmed(address)
    consent(page)
    neutral = reading(page)
    assert neutral.keys() == UNITS
    assert max(neutral.values()) < 0.05

    for move in MOVES:
        highest = peaks(page, camera, portrait(**move))
        assert max(abs(highest[unit] - neutral[unit]) for unit in UNITS) <= 0.1, f"{move}: {highest}"

    for warp, raised, unmoved in WARPS:
        camera.show(page, portrait(warp))
        units = reading(page)
        assert all(units[unit] - neutral[unit] >= least for unit, least in raised.items()), f"{warp}: {units}"
        assert all(units[unit] <= 0.1 for unit in unmoved), f"{warp}: {units}"
        assert all(0 <= strength <= 1 and strength == round(strength, 3) for strength in units.values())


def test_a_gap_is_missing_and_a_turned_head_keeps_its_expression(open_filmed, address, camera):
    page = open_filmed(address, viewport={"width": 340, "height": 400})
    consent(page)
    reading(page)
    assert page.locator(".face").evaluate("(card) => card.scrollWidth <= card.clientWidth")
    page.evaluate("() => scrollTo(0, 9999)")  # on a phone the card is out of sight during play
    expect(page.locator("video")).not_to_be_in_viewport()

    for picture, explanation in [(nobody(), "No face"), (two_people(), "More than one face")]:
        camera.show(page, picture, frames=2)
        expect_status(page, explanation)
        assert kind_of_reading(page) == "null"
        assert len(page.evaluate("() => animate(3)")) == 3

    smiling = portrait("lip corners up")
    camera.show(page, smiling)
    ahead = reading(page)
    assert ahead["au12"] > 0.5
    for axis, degrees in [(0, 18), (1, -18)]:
        page.evaluate(TURN, [axis, degrees])
        camera.show(page, smiling)
        turned = reading(page)
        assert max(abs(turned[unit] - ahead[unit]) for unit in UNITS) <= 0.1
    page.evaluate(TURN, [0, 35])
    expect_status(page, "turned too far")
    assert kind_of_reading(page) == "null"

    page.evaluate("() => { spy.alter = null; }")
    reading(page)
    page.locator("video").evaluate("(video) => video.pause()")
    expect_status(page, "No fresh picture")
    assert kind_of_reading(page) == "null"


def test_neutral_is_the_players_own_whatever_flickers_during_calibration(open_filmed, address, camera):
    page = open_filmed(address)
    consent(page)
    camera.show(page, portrait("brows up"), frames=1)
    page.evaluate("() => { window.startled = spy.face; }")
    camera.show(page, portrait("brows down"), frames=1)

    def recalibrate():
        """The flicker is counted in frames, so that no load can make it last."""
        return page.get_by_role("button", name="Recalibrate").evaluate("""(button) => {
          let flickers = 5;
          button.click();
          spy.alter = (face) => (flickers-- > 0 ? startled : face);
          return [String(face.reading()), document.querySelector("[role=status]").textContent];
        }""")

    recalibrate()
    assert max(reading(page).values()) < 0.05
    kind, status = recalibrate()
    assert kind == "undefined"
    assert "keep a neutral face" in status


def test_nothing_starts_before_consent_and_nothing_is_ever_sent(open_filmed, served, face_data):
    address, requests = served
    page, sockets, asked = open_filmed(address), [], []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.context.on("request", lambda request: asked.append(request.url.removeprefix(address)))
    expect_off_and_playable(page, "The camera is off")
    assert page.evaluate("() => [spy.asked, spy.workers.length]") == [0, 0]
    assert not [path for _, path, _ in requests if path.startswith("/face/")]

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    reading(page)
    expect(page.get_by_text("Camera on", exact=True)).to_be_visible()
    expect(page.get_by_role("meter")).to_have_count(len(UNITS))
    with page.workers[0].expect_event("close"):
        page.keyboard.press("Enter")
    assert page.evaluate(IS_RELEASED)
    expect_off_and_playable(page, "The camera is off")

    consent(page)
    expect(page.get_by_text("Camera on", exact=True)).to_be_visible()
    page.reload()
    expect_off_and_playable(page, "The camera is off")
    assert page.evaluate("() => [spy.asked, localStorage.length, sessionStorage.length]") == [0, 0, 0]

    files = {"/", "/page.js", "/face/worker.js"}
    files |= {f"/face/{file.name}" for file in model_folder(face_data).iterdir()}
    files |= {f"/expressions/{file.name}" for file in STATIC.iterdir()}
    files |= {f"/{file.relative_to(PAGES).as_posix()}" for file in (PAGES / "shared").rglob("*")}
    assert {(method, body) for method, _, body in requests} == {("GET", b"")}
    assert {path for _, path, _ in requests} <= files
    assert any(path.endswith(".wasm") for path in asked), "the worker's requests are watched too"
    assert not sockets
    assert not page.context.cookies()


def test_erasing_stops_the_camera_first_and_tells_how_it_went(open_filmed, address):
    page = open_filmed(address)
    erase = page.get_by_role("button", name="Erase my readings")
    page.evaluate("() => { window.erase = () => Promise.reject(new Error('The server is away.')); }")
    erase.click()
    expect_status(page, "The server is away.")

    consent(page)
    expect(page.get_by_text("Camera on", exact=True)).to_be_visible()
    page.evaluate("""() => { window.erase = () => {
      window.wasFilming = spy.streams[0].active;
      return new Promise((resolve) => (window.finish = resolve));
    }; }""")
    erase.click()
    expect_status(page, "Erasing")
    assert page.evaluate("() => wasFilming") is False
    page.evaluate("() => finish()")
    expect_off_and_playable(page, "Your readings are erased")


def test_a_camera_that_is_granted_late_or_unplugged_is_released(open_filmed, address):
    page = open_filmed(address)
    page.evaluate("() => { spy.permission = new Promise((resolve) => (window.grant = resolve)); }")
    consent(page)
    page.wait_for_function("() => spy.streams.length")
    page.get_by_role("button", name="Stop the camera").click()
    page.evaluate("() => grant()")
    page.wait_for_function(IS_RELEASED)
    expect_off_and_playable(page, "The camera is off")

    consent(page)
    expect(page.get_by_text("Camera on", exact=True)).to_be_visible()
    page.evaluate("() => spy.streams[1].getTracks()[0].dispatchEvent(new Event('ended'))")
    expect_off_and_playable(page, "disconnected")
    assert page.evaluate(IS_RELEASED)


def test_a_denied_absent_or_unoffered_camera_is_explained(open_filmed, address):
    page = open_filmed(address, permissions=[])
    consent(page)
    expect_off_and_playable(page, "denied")

    page.evaluate("""() => {
      navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotFoundError"));
    }""")
    consent(page)
    expect_off_and_playable(page, "No camera was found")

    page.evaluate("() => delete Navigator.prototype.mediaDevices")
    consent(page)
    expect_off_and_playable(page, "only over HTTPS")


def test_without_webgl_the_camera_is_never_asked_for(open_filmed, address):
    page = open_filmed(address, "--disable-gpu", "--disable-software-rasterizer")
    consent(page)
    expect_off_and_playable(page, "needs WebGL")
    assert page.evaluate("() => spy.asked") == 0


def test_a_missing_model_names_the_command_and_works_once_installed(open_filmed, face_data, tmp_path):
    with serving_card(tmp_path) as (address, _):
        page = open_filmed(address)
        consent(page)
        expect_off_and_playable(page, "sparring face install")
        assert page.evaluate("() => spy.asked") == 0

        shutil.copytree(model_folder(face_data), model_folder(tmp_path))
        consent(page)
        page.wait_for_function("() => spy.face")
