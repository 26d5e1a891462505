"""What paced rounds show, for the dashboard and for `sparring check`.

| module | job |
|---|---|
| `chart` | One round, as the dashboard draws it |
| `hardness` | Any live knob's settings, from 0 to 1 |
| `stress` | A round's stress, and what is wrong with it by itself |
| `clock` | The time that was paced, beside the rounds' duration and the cycle |
| `effect` | How far stress follows the knobs, although the knobs follow stress |
| `advice` | What to tell a developer |
| `stored` | The findings in a game's latest rounds |
"""
