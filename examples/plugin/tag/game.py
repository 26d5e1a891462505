"""Tag as Sparring sees it: a description, and bots that play a round."""

import sparring
from tag import rules

CAUTION = {"dasher": 0.5, "dodger": 3}


class Tag(sparring.OwnGame):
    bots = tuple(CAUTION)

    def __init__(self):
        knobs = {
            "zeal": {"low": 0.0, "high": 1.0, "start": 0.8, "harder": "up"},
            "chasers": {"low": 1, "high": 5, "start": 3, "harder": "up"},
        }
        scale = {"cell": 1, "tick": 1, "t_min": 4, "t_max": 30}
        super().__init__(
            sparring.Description(name="tag", version="1", opponents="chasers", knobs=knobs, interest=scale)
        )

    def play_round(self, setup, bot, seed):
        def choose(player, chasers, luck):
            def cost(place):
                danger = sum(max(0, 3 - rules.apart(place, chaser)) for chaser in chasers)
                return rules.apart(place, rules.GOAL) + CAUTION[bot] * danger + luck.random()

            steps = rules.steps_from(player)
            return min(steps, key=lambda key: cost(steps[key]))

        return sparring.Result(**rules.play(setup.knobs, choose, seed))
