"""Ten pretend rounds: python play.py [URL]. With no URL, or no server there, it climbs the ladder."""

import random
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE / "../../clients/python"))  # in your game, copy the file instead

from sparring_client import Client  # noqa: E402

client = Client("dungeon", "ann", ladder=HERE / "ladder.json", url=sys.argv[1] if sys.argv[1:] else None)
for _ in range(10):
    setup = client.next_round().result()
    speed = setup["knobs"]["enemy_speed"]
    outcome = "caught" if speed > random.gauss(4, 0.5) else "won"
    client.report(setup, duration=random.uniform(20, 60), outcome=outcome)
    print(f"speed {speed:.2f}, {outcome}. {setup['reason']}")
print(client.flush().result(), "results wait for a server.")
