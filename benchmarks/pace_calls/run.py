"""How long `pace` takes in each client, with three live knobs: python benchmarks/pace_calls/run.py"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import sparring

HERE, RUNS = Path(__file__).resolve().parent, 5
ROOT = HERE.parents[1]
GAME = """name = "horde"
knobs.spawn = { low = 0.0, high = 5.0, start = 1.5, harder = "up", live = true }
knobs.speed = { low = 1.0, high = 4.0, start = 2.0, harder = "up", live = true }
knobs.packs = { low = 1, high = 9, start = 3, harder = "up", live = true }
pacing = { peak = 0.75, rest = 0.2, cycle = 60 }
"""


def rows_of(command, ladder):
    """The rate, and the mean microseconds of a call and of one that ends a tick."""
    environment = os.environ | {"LADDER": str(ladder), "HOME": str(ladder.parent)}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=True)
    return np.array(re.findall(r"^(\d+) ([\d.]+) ([\d.]+)$", done.stdout, re.MULTILINE), float)


with tempfile.TemporaryDirectory() as folder:
    toml, ladder, program = (Path(folder, name) for name in ("game.toml", "ladder.json", "calls.exe"))
    toml.write_text(GAME)
    sparring.export_ladder(toml, ladder, data=folder)
    sources = [HERE / "Calls.cs", *ROOT.glob("clients/csharp/Runtime/**/*.cs")]
    subprocess.run(["mcs", "-optimize", f"-out:{program}", *sources], check=True)
    commands = {
        "Python": [sys.executable, HERE / "calls.py", ladder],
        "JavaScript": ["node", HERE / "calls.mjs", ladder],
        "Godot": ["godot3-server", "-s", "benchmarks/pace_calls/calls.gd"],
        "C#": ["mono", program, ladder],
    }
    for language, command in commands.items():
        for rate, mean, of_ticks in np.median([rows_of(command, ladder) for _ in range(RUNS)], axis=0):
            print(f"{language:10} {rate:3.0f} calls a second: {mean:5.1f} µs, and {of_ticks:5.1f} at a tick")
