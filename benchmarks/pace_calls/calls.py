"""How long the Python client's `pace` takes over ten minutes of play: python calls.py LADDER

Prints `RATE MEAN_US TICK_MEAN_US` for each rate of calls. The times include reading the clock.
"""

import json
import math
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from time import perf_counter

sys.path.append(str(Path(__file__).parents[2] / "clients/python"))

from sparring_client import Client

RATES, SECONDS, TICKS_IN_CYCLE = (10, 144), 600, 120

ladder = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
tick = ladder["pacing"]["waves"]["cycle"] / TICKS_IN_CYCLE
for rate in RATES:
    with tempfile.TemporaryDirectory() as folder:
        client = Client(ladder["game"], "bot", ladder=ladder, folder=folder)
        setup, taken = client.next_round().result(), []
        for call in range(1, SECONDS * rate + 1):
            time = call / rate
            stress = 0.1 + 0.7 * math.sin(time / 24) ** 6 + 0.03 * math.sin(time * 2)
            started = perf_counter()
            client.pace(setup, time, stress)
            taken.append(1e6 * (perf_counter() - started))
    calls = round(tick * rate)
    print(rate, f"{fmean(taken):.2f} {fmean(taken[calls - 1 :: calls]):.2f}")
