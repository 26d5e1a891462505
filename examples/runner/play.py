"""A slow bot and a quick one each play a runner that aims at runs of 45 s.

python examples/runner/play.py [URL]
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1] / "clients/python"))  # in your game, copy the file instead

from sparring_client import Client  # noqa: E402

LONGEST = 120  # seconds
URL = sys.argv[1] if len(sys.argv) > 1 else None


def run(knobs, reaction, rng):
    """The bot clears hurdles until it takes longer to react than it has."""
    between, time = knobs["gap"] / knobs["speed"], 0
    while time < LONGEST:
        time += between
        if reaction * rng.lognormvariate(0, 0.5) > between:
            break
    return (time, "caught") if time < LONGEST else (LONGEST, "timeout")


with tempfile.TemporaryDirectory() as saves:
    for bot, reaction in {"slow": 1.3, "quick": 0.4}.items():
        client = Client("runner", bot, ladder=HERE / "ladder.json", url=URL, folder=saves, wait=5)
        rng, durations = random.Random(0), []
        for _ in range(60):
            setup = client.next_round().result()
            duration, outcome = run(setup["knobs"], reaction, rng)
            client.report(setup, duration=duration, outcome=outcome)
            durations.append(duration)
        client.flush().result()
        median, speed = statistics.median(durations[10:]), setup["knobs"]["speed"]
        print(f"The {bot} bot's median run is {median:.0f} s, and it ends at a speed of {speed:.1f}.")
