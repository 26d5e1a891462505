"""A game's own simulator: another program, a Python function, or a plug-in's bots.

All three are played by processes that read orders and write results, a line each.

| module | job |
|---|---|
| `opening` | From a game to its `Headless` |
| `bots` | From what a user calls a bot to its traits |
| `launch` | What to start, where, and in what environment |
| `program` | Shares orders among a copy for each core, and gives their results in order |
| `process` | One copy: its pipes, its time limit and its last output |
| `protocol` | Orders to lines, and lines to results |
| `family` | Ends a process with all that it started, even if Sparring is killed |
| `paced` | Adds `pacing` to the orders of a game with live knobs |
| `usage` | Counts the rounds played |
| `host` | The program that runs a Python function or a plug-in |
| `plugin`, `remote` | A plug-in's bots, and any simulator on a cluster |
"""

from sparring.simulators.headless.opening import headless_of as headless_of
