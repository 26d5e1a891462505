"""Write what this version stores into a new folder under tests/kept: python tools/keep_formats.py VERSION

Run it once for each release, and never change a folder afterwards. Every later version must open them all.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import sparring
from sparring.core.simulator import Bot
from sparring.studies.running import Runner

GAME = """name = "cave"
goal.emotion = { lowest = 0.3, highest = 0.7 }
knobs.speed = { low = 1.0, high = 6.0, harder = "up" }
"""
STUDY = """name = "caves"
game = "cave.toml"
interest = "rounds"
consent = "Yes?"
after = ["why"]
questions.why.text = "Why?"
conditions = { adaptive.method = "live", slow.knobs.speed = 2 }
parts = [{ name = "fun", kind = "pairs", conditions = ["adaptive", "slow"], rounds = 2 }]
"""
FROWN = {
    unit: {"times": [0, 1, 2, 3, 4, 5], "values": [strength] * 5 + [None]}
    for unit, strength in (("au4", 0.7), ("au12", 0))
}

ROOT = Path(__file__).resolve().parents[1]
folder = ROOT / "tests" / "kept" / sys.argv[1]
folder.mkdir(parents=True)
(folder / "cave.toml").write_text(GAME)
(folder / "study.toml").write_text(STUDY)

cave = sparring.Director.open(folder / "cave.toml", data=folder)
for number in range(4):
    setup = cave.next_round("Zoë", "floor 1")
    cave.report(
        setup,
        duration=5 + number,
        outcome="caught",
        margin=0,
        series=FROWN,
        events=[{"time": 2, "name": "trap"}],
    )
cave.prefer("Zoë", catch_rate=0.6)
cave.next_round("Zoë")
cave.ladder().save(folder / "ladder.json")

chase = sparring.Director.open("dead-end", data=cave.store)
(match := chase.match(setup := chase.next_round("Zoë"))).play_out(Bot("potential-field"))
chase.report(setup, match.result())
chase.preview("Zoë").save(folder / "setup.json")

runner = Runner.open(folder / "study.toml", cave.store)
runner.enrol("p1", "main", {"id": "Zoë"})
for number in range(4):
    runner.report("p1", runner.next_round("p1")[1].id, sparring.Result(duration=3 + number**2, outcome="won"))
runner.answer("p1", 2, {"choice": "second"})

dumps = {"cave.toml": cave.dump("Zoë"), "dead-end": chase.dump("Zoë")}
(folder / "stored.json").write_text(json.dumps(dumps))
cave.close()

(maze := folder / "maze.lay").write_text("%%%%%%%\n%P....%\n%.%%%.%\n%....G%\n%%%%%%%\n")
sparring.simulate(sparring.load_game("pacman", maze=maze), "random", "advanced", 3, out=folder / "log.csv")
sparring.fit_players(folder / "log.csv", maze=maze, out=folder / "model.json")
sparring.predict_moves(folder / "log.csv", maze=maze, model=folder / "model.json", out=folder / "moves.csv")
sparring.train("dead-end", generations=2, population=10, checkpoint=folder / "checkpoint.json")

# The tests know how to run each client. With CI set, one whose engine is missing fails instead of skipping.
saving = ["tests/clients/test_saves.py", "-k", "todays", f"--keep-saves={folder / 'saves'}"]
subprocess.run(
    [sys.executable, "-m", "pytest", *saving], cwd=ROOT, env=os.environ | {"CI": "true"}, check=True
)
