"""A method: harder after a win and easier after a catch, in steps that shrink."""

import sparring


class Staircase:
    """It keeps nothing itself. All that it knows of a player is their snapshot, which is JSON."""

    def __init__(self, game):
        self.knobs = game.description.knobs

    def update(self, snapshot, round):
        if round.result.outcome == "quit":
            return snapshot
        return {"caught": [*snapshot.get("caught", []), round.result.outcome == "caught"][-100:]}

    def propose(self, snapshot, occasion):
        level = 0
        for count, caught in enumerate(snapshot.get("caught", []), 1):
            level = min(max(level + (occasion.goal.catch_rate - caught) * 0.4 / count**0.5, -1), 1)
        knobs = {}
        for name, knob in self.knobs.items():
            low, high = knob.bounds
            way = {"up": 1, "down": -1, None: 0}[knob.harder]
            knobs[name] = knob.setting(knob.number(knob.first) + way * level * (high - low))
        return sparring.Setup(knobs=knobs, reason=f"The staircase stands at {level:+.2f}.")
