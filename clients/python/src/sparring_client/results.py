"""A round's result, cut to what the service takes."""

import math
from collections import deque

from sparring_client.maths import LARGEST
from sparring_client.values import to_json

MOST_DECISIONS, MOST_BYTES = 10_000, 9_999_000  # that the service takes in a result
BULKY = ("trace", "decisions")  # in the order that they are left out


def pack_result(body, more):
    """A result's parts as JSON, cut to the service's size: first the trace, then the earliest decisions."""
    more = dict(more)
    trace, decisions = more.pop("trace", None), tidy_decisions(more.pop("decisions", None) or [])
    if decisions and not any(one.get("inputs") for one in decisions):  # small enough to keep for long
        more["decisions"], decisions = decisions, []
    texts = {"body": to_json(body), "more": to_json(more)}
    room, written = MOST_BYTES - sum(map(len, texts.values())), deque()
    for text in map(to_json, reversed(decisions)):
        if len(text) >= room:
            break
        room -= len(text) + 1
        written.appendleft(text)
    trace = to_json(trace) if trace else None
    texts["trace"] = trace if trace and len(trace) <= room else None
    return {**texts, "decisions": f"[{','.join(written)}]" if written else None}


def corrected_knobs(result):
    """Those that were moved to suit a stranger. One who quit may have walked away long before."""
    return {} if result["outcome"] == "quit" else (result.get("pacing") or {}).get("corrected", {})


def tidy_decisions(decisions):
    """The latest that the service takes, with their inputs as a twin reads them."""
    return [
        {**one, "inputs": _numbers(one["inputs"] or {})} if "inputs" in one else one
        for one in list(decisions)[-MOST_DECISIONS:]
    ]


def _numbers(inputs):
    numbers = {}
    for name, value in inputs.items():
        try:
            if math.isfinite(value):
                numbers[name] = float(value) if abs(value) < LARGEST else math.copysign(LARGEST, value)
        except TypeError:  # not a number
            continue
    return numbers
