"""Reading faces: python benchmarks/face.py. Needs Chromium and npm. Run it on a quiet machine."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from figures import report
from playwright.sync_api import sync_playwright

from sparring.expressions.camera.model import install_face

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from fixtures.camera import SPY, Camera, consent
from fixtures.harness import peaks, reading, serving_card
from fixtures.portraits import WARPS, portrait
from fixtures.programs import chromium

FRAMES = 600
MIXED_MOVES = 80
MOVES = [
    *({"shift": shift} for shift in (-151, 151, 75j, 40 - 75j)),
    *({"scale": scale} for scale in (0.5, 0.7, 1.3, 1.7)),
    *({"tilt": tilt} for tilt in (-35, -20, -10, 10, 20, 35)),
]


def frame_rate(page, label):
    intervals = np.diff(page.evaluate("(frames) => animate(frames)", FRAMES))
    late = f"99th percentile {np.percentile(intervals, 99):.1f} ms, longest {intervals.max():.1f} ms"
    report(f"frames a second, sensing {label}", f"{1000 / intervals.mean():.1f}; {late}")
    return intervals.sum() / 1000


def speed(page):
    """Without the spy, whose reading of marks would be counted against the sensing."""
    frame_rate(page, "off")
    consent(page)
    reading(page)
    worker = page.workers[0]
    worker.evaluate("() => { self.frames = 0; addEventListener('message', () => self.frames++); }")
    seconds = frame_rate(page, "on")
    report("readings a second", f"{worker.evaluate('() => self.frames') / seconds:.1f}")


def accuracy(page, camera):
    consent(page)
    neutral = reading(page)

    def largest(move):
        highest = peaks(page, camera, portrait(**move))
        return max((abs(highest[unit] - neutral[unit]), unit) for unit in neutral)

    for move in MOVES:
        report(f"largest change, {move}", f"{largest(move)[0]:.3f}")
    draw = np.random.default_rng(3).uniform
    mixed = sorted(
        largest(
            {"shift": draw(-130, 130) + 1j * draw(-60, 60), "scale": draw(0.65, 1.45), "tilt": draw(-25, 25)}
        )
        for _ in range(MIXED_MOVES)
    )
    figure = "median {:.3f}, worst {:.3f} ({})".format(mixed[len(mixed) // 2][0], *mixed[-1])
    report(f"largest change, {MIXED_MOVES} random mixtures of the three", figure)
    for name in WARPS:
        camera.show(page, portrait(name))
        rises = {unit: strength - neutral[unit] for unit, strength in reading(page).items()}
        risen = [f"{unit} {rise:+.2f}" for unit, rise in rises.items() if rise >= 0.05]
        report(name, ", ".join(risen) or "no unit rose")


def main():
    with (
        tempfile.TemporaryDirectory() as data,
        serving_card(data) as (address, _),
        sync_playwright() as driver,
    ):
        install_face(data)
        camera = Camera(Path(data))
        page = camera.launch(driver.chromium, chromium()).new_page(permissions=["camera"])
        page.goto(address)
        speed(page)
        page.add_init_script(SPY)
        page.reload()
        accuracy(page, camera)


if __name__ == "__main__":
    main()
