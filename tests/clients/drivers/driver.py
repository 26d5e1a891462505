"""Runs a list of steps on the Python client. Each other driver does the same on its own."""

import ctypes
import json
import math
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from sparring_client import Client, Pacer, StressMeter, decide, pick


def until(call, seconds):
    """Its first answer that is neither False nor None, or else its last."""
    deadline = time.monotonic() + seconds
    while not (answer := call()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return answer


def as_given(value):
    """JSON has no such numbers."""
    return float(value) if value in ("nan", "inf", "-inf") else value


def pace(client, step):
    setup, seen = client.next_round(step["context"]).result(), []
    for index, call in enumerate(step["calls"]):
        if str(index) in step["holds"]:
            client.hold(setup, step["holds"][str(index)])
        knobs = client.pace(setup, *map(as_given, call))
        if index % step["every"] == 0:
            seen.append({"knobs": knobs, "phase": client.phase(setup), "target": client.pacer(setup).target})
    played = client.pacer(setup).played()
    return {
        "setup": setup,
        "seen": seen,
        "played": played,
        "accepted": client.report(setup, **step["result"]),
    }


answers = []
for step in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")):
    answer = None
    if step["do"] == "open":
        client = Client(step["game"], step["player"], **step["options"])
    elif step["do"] == "round":
        coming = client.next_round(step["context"], step.get("party"), step.get("tokens"))
        returned_first = not coming.done()
        if "blocks" in step:
            ctypes.PyDLL(None).usleep(int(step["blocks"] * 1e6))  # keeps the GIL, as an extension may
        answer = {"returned_first": returned_first, **coming.result()}
        if "lasts" in step:
            time.sleep(step["lasts"])
        answer["accepted"] = client.report(coming.result(), **step["result"])
    elif step["do"] == "play":
        for _ in range(step["rounds"]):
            setup = client.next_round().result()
            print("reporting", setup["id"], flush=True)
            print(
                "accepted" if client.report(setup, **step["result"]) else "refused", setup["id"], flush=True
            )
    elif step["do"] == "begin":
        answer = setup = client.next_round().result()
    elif step["do"] == "checkpoint":
        answer = until(partial(client.checkpoint, setup, step["time"], **step["parts"]), step["tries_for"])
    elif step["do"] == "take":
        answer = until(partial(client.take_change, setup, step["time"], **step["totals"]), step["tries_for"])
    elif step["do"] == "end":
        answer = client.report(setup, **step["result"])
    elif step["do"] == "pace":
        answer = pace(client, step)
    elif step["do"] == "pace_alone":
        pacer = Pacer(step["setup"])
        answer = [pacer.pace(*call) for call in step["calls"]]
    elif step["do"] == "stress":
        meter = StressMeter(step["crowd"])
        answer = [meter.update(*map(as_given, call)) for call in step["calls"]]
    elif step["do"] == "flush":
        answer = {"waiting": client.flush().result(), "name": client.name}
    elif step["do"] == "token":
        answer = client.token
    elif step["do"] == "challenge":
        with suppress(ValueError):
            client.set_challenge(step["challenge"])
        answer = client.challenge
    elif step["do"] == "rate":
        answer = False
        with suppress(ValueError):
            answer = client.rate(step["rating"])
    elif step["do"] == "decide":
        answer = decide(step["brain"], step["inputs"], step["legal"])
    elif step["do"] == "pick":
        answer = pick(step["personality"], step["available"], step["roll"])
    elif step["do"] == "abandon":
        setup = client.next_round().result()
        answer = pick(setup["personalities"][step["npc"]], roll=0)
        setup["personalities"][step["npc"]].clear()
    elif step["do"] == "report_nan":
        try:
            client.report(client.next_round().result(), 1, "won", margin=math.nan)
        except ValueError:
            answer = "refused"
    answers.append(answer)
print(json.dumps(answers))
