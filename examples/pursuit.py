"""Interest in PettingZoo's pursuit, for two ways of pursuing: python examples/pursuit.py [EPISODES]"""

import sys

import numpy as np
import pettingzoo

from sparring.envs import RecordParallelInterest

STEPS = 100
POLICIES = {"standing": lambda dice: 4, "wandering": lambda dice: dice.integers(4)}


def pursuers(pursuit):
    return [one.current_position() for one in pursuit.env.pursuers]


for name, policy in POLICIES.items():
    inner = pettingzoo.make(
        "parallel", "sisl/pursuit-v6", max_cycles=STEPS, x_size=8, y_size=8, n_evaders=1, surround=False
    )
    env, dice = RecordParallelInterest(inner, pursuers), np.random.default_rng(0)
    for episode in range(int(sys.argv[1]) if sys.argv[1:] else 50):
        env.reset(seed=episode)
        while env.agents:
            env.step({agent: policy(dice) for agent in env.agents})
    score = env.interest(cell=1, tick=1, t_min=3, t_max=STEPS)
    print(
        f"{name}: interest {score.interest:.2f}, catch rate {score.catch_rate:.2f}, "
        f"spatial diversity {score.spatial_diversity:.2f}"
    )
