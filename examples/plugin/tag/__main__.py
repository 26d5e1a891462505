"""Tag in a terminal, for a study's participant: python -m tag LINK KEY"""

import json
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tag import rules


def call(method, path, body):
    link, key = sys.argv[1:]
    address = f"{link.rstrip('/')}/v1/games/tag/players/{key}/rounds{path}"
    with urlopen(Request(address, json.dumps(body).encode(), method=method)) as reply:
        return json.load(reply)


def ask(player, chasers, luck):
    marks = {rules.GOAL: ">", player: "@", **dict.fromkeys(chasers, "X")}
    for y in range(rules.SIZE):
        print(*(marks.get((x, y), ".") for x in range(rules.SIZE)))
    return input("w, a, s or d: ").strip()


try:
    while True:
        setup = call("POST", "", {})
        print(setup["reason"])
        result = rules.play(setup["knobs"], ask, setup["seed"])
        call("PUT", f"/{setup['id']}/result", result)
        print(result["outcome"].title())
except HTTPError as refusal:
    print(json.load(refusal)["error"])
