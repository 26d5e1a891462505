"""The papers' experiments. Each takes the shared `Lab` and gives a finding, whose claims have fixed rules.

| source | modules |
|---|---|
| Yannakakis and Hallam (2007) | `tables`, `sensitivity`, `online`, `playtest` |
| Yannakakis and Hallam (2005) | `dead_end`, `bayesian` |
| Cowley, Charles, Black and Hickey (2007) | `lookahead` |
| Tan and Cheng (2007) | `squad`, which runs `teams` |
| Their methods beside ours | `race` |

`learning_curves` measures online learning for several of them.
"""
