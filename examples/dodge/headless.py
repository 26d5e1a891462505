"""Dodge with no window, played by a bot or by a player's twin. Sparring starts this by itself."""

import random
import sys
from collections import deque

from rules import GLANCES, HEADINGS, Round
from sparring_client import Pacer, StressMeter, Twin, simulate
from wave_rules import CROWD, WaveRound

ACTIONS = list(HEADINGS)


class Bot:
    """Takes the safest-looking action. It sees `delay` steps late, and with less `skill` misjudges more."""

    def __init__(self, seed, skill, delay):
        self.dice, self.noise = random.Random(f"bot {seed}"), 0.5 - 0.4 * skill
        self.seen = deque(maxlen=delay + 1)

    def decide(self, inputs, actions):
        self.seen.append(inputs)
        seen, roll = self.seen[0], self.dice.random
        risks = [seen[danger] + seen[wall] + self.noise * roll() for danger, wall, _ in GLANCES]
        return actions[risks.index(min(risks))]


def play(order, waves=False):
    seed, keeps_decisions = order["seed"], order["record"] and not order.get("trace_only")
    player = Twin(order["twin"], seed) if order.get("twin") else Bot(seed, **order["bot"])
    round, decisions = (WaveRound if waves else Round)(order["setup"], seed, keeps_decisions), []
    pacer, meter = Pacer(order["setup"]), StressMeter(crowd=CROWD)
    while not round.outcome:
        if waves:
            round.knobs = pacer.pace(round.time, meter.update(round.time, **round.pressure()))
        inputs = round.player_inputs()
        action = player.decide(inputs, ACTIONS)
        round.advance(action)
        if keeps_decisions:
            decisions.append({"chosen": action, "inputs": inputs})
    recorded = {"trace": round.trace(), "decisions": decisions + round.decisions} if order["record"] else {}
    return round.result() | recorded | {"pacing": pacer.played()}


if __name__ == "__main__":
    simulate(lambda order: play(order, waves="--waves" in sys.argv))
