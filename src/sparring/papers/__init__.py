"""The four papers that Sparring builds on: their methods as published, and the experiments that test them.

| module | holds |
|---|---|
| `methods` | Offline evolution, online learning, and the Bayesian player model that steers it |
| `training` | `train` and `make_opponents`, which make opponents with no real player |
| `experiments` | One module for each table or figure |
| `reproduction` | `reproduce`, which runs the experiments by name |
| `claims` | A published statement beside our measurement of it, and the report |
| `measuring` | Interest and performance, measured as the papers do |

Tan and Cheng's adapters are in `adapt`, and Cowley's look-ahead is in `players.planner`.
"""
